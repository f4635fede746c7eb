/** What a process wrote: kept within a cap, and rendered as plain text. */
package dev.fleetbridge.device.processes.output;
