/**
 * Counts and timings of all calls, for the dashboard's charts and for Prometheus. They hold no
 * arguments or results.
 */
package dev.fleetbridge.gateway.metrics;
