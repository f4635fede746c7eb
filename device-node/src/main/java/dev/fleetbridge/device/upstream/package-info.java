/** Passes on the MCP servers of device.yaml: one actor for each, with its pool of connections. */
@NullMarked
package dev.fleetbridge.device.upstream;

import org.jspecify.annotations.NullMarked;
