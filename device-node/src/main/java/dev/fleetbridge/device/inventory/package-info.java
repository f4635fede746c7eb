/**
 * The names under the roots, kept in memory. Change notices are read before each use, so nothing
 * here is stale; a folder whose notices cannot be trusted is simply read from disk each time.
 */
package dev.fleetbridge.device.inventory;
