/** The commands that manage this machine's upstream MCP servers and their secrets. */
@NullMarked
package dev.fleetbridge.cli.upstream;

import org.jspecify.annotations.NullMarked;
