/** The commands that run a node in the foreground, and the wiring of a device. */
package dev.fleetbridge.cli.nodes;
