/** Devices by the thousand: the product's own link, with no workers behind it. */
package dev.fleetbridge.bench.simulated;
