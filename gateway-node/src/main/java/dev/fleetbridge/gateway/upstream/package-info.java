/** What one caller sees of the MCP servers that devices pass on, and the way to them. */
package dev.fleetbridge.gateway.upstream;
