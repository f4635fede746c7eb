/** The commands toolset: one actor for each session, under one that keeps their list. */
package dev.fleetbridge.device.processes;
