/** The files toolset. */
package dev.fleetbridge.protocol.tools.files;
