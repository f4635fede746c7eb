/** The desktop toolset: window titles, and counts of cameras and sound devices. */
package dev.fleetbridge.device.desktop;
