/** Starting a process on pipes or a terminal, and ending it with all that it started. */
package dev.fleetbridge.device.sandbox.spawn;
