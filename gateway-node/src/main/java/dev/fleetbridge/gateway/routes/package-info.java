/**
 * The views that callers get of the tools: the whole fleet, one device's files, or a device with no
 * gateway.
 */
package dev.fleetbridge.gateway.routes;
