package dev.fleetbridge.device;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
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
public record DeviceSettings(String name, DevicePolicy policy, Home home, List<Path> installation) {
  /** The sections of device.yaml that differ in the other policy. */
  List<String> sectionsChangedIn(DevicePolicy other) {
    JsonNode mine = Json.tree(policy);
    JsonNode theirs = Json.tree(other);
    return Shapes.of(DevicePolicy.class).byName().keySet().stream()
        .filter(section -> !mine.path(section).equals(theirs.path(section)))
        .toList();
  }
}
