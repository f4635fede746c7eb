/** The `fleetbridge` program: its entry point, and what all of its commands share. */
package dev.fleetbridge.cli;
