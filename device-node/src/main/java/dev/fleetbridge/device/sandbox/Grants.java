package dev.fleetbridge.device.sandbox;

/**
 * What one command may do beyond the sandbox's minimum.
 *
 * @param lasting whether it is a session, which is expected to outlive other calls
 */
public record Grants(boolean network, boolean protectedFiles, boolean lasting) {}
