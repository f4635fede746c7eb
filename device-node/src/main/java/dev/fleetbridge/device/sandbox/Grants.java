package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.confinement.Root;
import java.util.List;

/**
 * What one command may do beyond the sandbox's minimum.
 *
 * @param lasting whether it is a session, which is expected to outlive other calls
 * @param roots the shared folders that it sees
 */
public record Grants(boolean network, boolean protectedFiles, boolean lasting, List<Root> roots) {}
