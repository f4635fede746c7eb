/** Passes on the MCP servers of device.yaml: one actor for each, with its pool of connections. */
package dev.fleetbridge.device.upstream;
