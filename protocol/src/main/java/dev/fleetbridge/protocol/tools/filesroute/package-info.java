/** The tools of /mcp/files whose names or arguments differ from those on /mcp. */
package dev.fleetbridge.protocol.tools.filesroute;
