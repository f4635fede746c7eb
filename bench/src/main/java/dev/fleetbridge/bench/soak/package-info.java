/** A long mixed load, and what the two nodes hold while it runs. */
package dev.fleetbridge.bench.soak;
