/** `fleetbridge doctor`: one examination for each thing that can keep a node from working. */
package dev.fleetbridge.cli.doctor;
