/** A device: its actor system, and the wiring of its capabilities. */
package dev.fleetbridge.device;
