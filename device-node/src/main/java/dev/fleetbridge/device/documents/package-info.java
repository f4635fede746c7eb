/**
 * The documents toolset. Paths, policy and saving are here; all parsing runs in other processes.
 */
package dev.fleetbridge.device.documents;
