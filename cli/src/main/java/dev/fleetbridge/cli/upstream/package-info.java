/** The commands that manage this machine's upstream MCP servers and their secrets. */
package dev.fleetbridge.cli.upstream;
