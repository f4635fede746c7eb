/** The device port: TLS, the first frame, and each link for as long as it lasts. */
package dev.fleetbridge.gateway.links;
