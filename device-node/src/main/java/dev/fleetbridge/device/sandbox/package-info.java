/** Confines commands: what each may see and change, and the backends that enforce it. */
package dev.fleetbridge.device.sandbox;
