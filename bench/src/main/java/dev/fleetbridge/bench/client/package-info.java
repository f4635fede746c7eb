/** The one MCP client that drives every system. It checks each reply. */
package dev.fleetbridge.bench.client;
