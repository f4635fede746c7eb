package dev.fleetbridge.gateway.sharding;

/**
 * Which link reaches a device.
 *
 * @param gateway the process that holds the socket
 * @param bootId the process of the device at the other end
 */
public record Route(String gateway, long link, String bootId) {}
