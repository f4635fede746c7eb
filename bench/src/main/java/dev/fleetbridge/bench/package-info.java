/** The command line of the benchmarks. bench/run starts it. */
package dev.fleetbridge.bench;
