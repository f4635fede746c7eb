/** The benchmarks, one class for each group of rows. */
package dev.fleetbridge.bench.groups;
