/** The fleet toolset. */
package dev.fleetbridge.protocol.tools.fleet;
