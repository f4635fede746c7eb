/** JSON-RPC messages as the Model Context Protocol uses them, in both of its eras. */
package dev.fleetbridge.protocol.mcp;
