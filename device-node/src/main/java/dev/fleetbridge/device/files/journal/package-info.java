/**
 * How every change is made: planned, approved, written to the journal, then carried out step by
 * step, so that it can be rolled back after a crash and undone later.
 */
package dev.fleetbridge.device.files.journal;
