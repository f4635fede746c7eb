/** MCP over Streamable HTTP. */
package dev.fleetbridge.gateway.http;
