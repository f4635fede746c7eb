/** The Model Context Protocol in both eras, apart from what carries it. */
package dev.fleetbridge.gateway.mcp;
