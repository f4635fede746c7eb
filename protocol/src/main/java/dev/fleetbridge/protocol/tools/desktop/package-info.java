/** The desktop toolset. */
package dev.fleetbridge.protocol.tools.desktop;
