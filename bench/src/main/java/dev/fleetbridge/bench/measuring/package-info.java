/** Samples, warm-up, alternating rounds and the table of results. */
package dev.fleetbridge.bench.measuring;
