/** A gateway: its config, and the wiring of its parts. */
package dev.fleetbridge.gateway;
