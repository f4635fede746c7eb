/** Stand-ins with no work behind them: devices by the thousand, and an upstream server. */
package dev.fleetbridge.bench.simulated;
