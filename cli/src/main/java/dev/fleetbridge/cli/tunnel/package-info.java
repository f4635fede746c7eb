/**
 * A client of OpenAI's Secure MCP Tunnel, which brings MCP requests to a gateway that has no public
 * address.
 */
package dev.fleetbridge.cli.tunnel;
