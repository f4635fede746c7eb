/** What each MCP client needs in its config to reach this gateway. */
package dev.fleetbridge.cli.connect;
