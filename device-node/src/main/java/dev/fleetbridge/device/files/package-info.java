/** The files toolset: its workers, and the tools that are a few steps of the journal each. */
package dev.fleetbridge.device.files;
