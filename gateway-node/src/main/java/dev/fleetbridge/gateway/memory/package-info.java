/** A project's memory: which project a call means, the tools on it, and automatic capture. */
package dev.fleetbridge.gateway.memory;
