/** The connection between a gateway and a device: framing, chunks under credit, and liveness. */
package dev.fleetbridge.runtime.link;
