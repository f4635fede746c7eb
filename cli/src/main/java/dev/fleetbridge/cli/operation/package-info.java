/** Running a node in the background: start, stop, restart and logs. */
package dev.fleetbridge.cli.operation;
