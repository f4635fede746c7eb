package dev.fleetbridge.device;

import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.runtime.config.Home;
import java.nio.file.Path;
import java.util.List;

/**
 * What a device is started with.
 *
 * @param name its name in the fleet
 * @param home where its own state lives
 * @param installation the folders that hold the running program, which no call may change
 */
public record DeviceSettings(
    String name, DevicePolicy policy, Home home, List<Path> installation) {}
