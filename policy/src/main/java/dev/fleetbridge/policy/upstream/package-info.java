/** Which MCP servers a device passes on, and what each of their tools may do. */
package dev.fleetbridge.policy.upstream;
