/** The commands toolset. */
package dev.fleetbridge.protocol.tools.commands;
