/**
 * The device's side of the link: enrolling once, then dialling the gateway for as long as it runs.
 */
package dev.fleetbridge.device.uplink;
