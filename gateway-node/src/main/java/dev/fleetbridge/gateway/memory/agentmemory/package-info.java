/** The adapter for an agentmemory server's REST API. */
package dev.fleetbridge.gateway.memory.agentmemory;
