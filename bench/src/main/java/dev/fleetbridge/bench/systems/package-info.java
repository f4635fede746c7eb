/** Fleetbridge and its peers, started as a user starts them. */
package dev.fleetbridge.bench.systems;
