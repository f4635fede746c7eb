/** The search toolset. */
package dev.fleetbridge.protocol.tools.search;
