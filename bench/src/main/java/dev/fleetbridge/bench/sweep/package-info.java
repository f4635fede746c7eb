/** Every tool, timed through each way of calling it, to show any that is out of line. */
package dev.fleetbridge.bench.sweep;
