/** Builds the JVM's start-up caches by running a small fleet once. */
package dev.fleetbridge.cli.cache;
