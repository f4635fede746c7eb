/** What one caller sees of the MCP servers that devices pass on, and the way to them. */
@NullMarked
package dev.fleetbridge.gateway.upstream;

import org.jspecify.annotations.NullMarked;
