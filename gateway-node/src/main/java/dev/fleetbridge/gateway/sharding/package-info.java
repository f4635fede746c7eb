/**
 * The way from a call to its device: one entity per device, the links held here, and the calls made
 * here.
 */
package dev.fleetbridge.gateway.sharding;
