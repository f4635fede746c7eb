package dev.fleetbridge.gateway.calls;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Picks the device of a call among those that its caller reaches, or says what to choose from. */
record DeviceChoice(Fleet fleet, Caller caller) {
  private static final int MAX_NAMES_SHOWN = 20;

  List<Device> devices() {
    return fleet.devices().stream().filter(caller::reaches).toList();
  }

  Device chosen(@Nullable String name, ToolSpec tool, String argument) {
    return name == null ? byDefault(tool, argument) : checked(name, tool);
  }

  /** The device that the caller named, or else the one that made a handle among the arguments. */
  Optional<String> namedIn(@Nullable JsonNode named, ToolSpec tool, ObjectNode arguments) {
    if (named != null && !named.isNull()) {
      return Optional.of(named.asText());
    }
    return tool.argumentsWith(Role.Kind.HANDLE).stream()
        .flatMap(field -> Handles.deviceOf(arguments.path(field.name()).asText()).stream())
        .filter(name -> fleet.device(name).filter(caller::reaches).isPresent())
        .findFirst();
  }

  Device checked(String name, ToolSpec tool) {
    Device device =
        fleet.device(name).filter(caller::reaches).orElseThrow(() -> unknownDevice(name));
    if (device.revoked()) {
      throw new Refusal(
          ErrorCode.DEVICE_REVOKED, "The owner has revoked " + name + ".", choices(devices()));
    }
    if (!device.terms().scopes().contains(tool.scope())) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "%s was enrolled without the scope %s.".formatted(name, tool.scope()),
          "The owner can revoke it and invite it again with `--scopes`.");
    }
    if (device.offer().getToolsCount() == 0) {
      throw new Refusal(Presence.offline(name));
    }
    if (!device.offers(tool)) {
      throw disabled("%s does not enable %s.".formatted(name, tool.name()));
    }
    return device;
  }

  Device byDefault(ToolSpec tool, String argument) {
    Optional<Device> local =
        fleet.device(Device.LOCAL).filter(device -> caller.reaches(device) && device.offers(tool));
    if (local.isPresent()) {
      return local.get();
    }
    List<Device> able = devices().stream().filter(device -> device.offers(tool)).toList();
    if (able.isEmpty()) {
      throw disabled("No device that you may use enables " + tool.name() + ".");
    }
    if (able.size() > 1) {
      throw new Refusal(
          ErrorCode.DEVICE_REQUIRED,
          "Several devices offer " + tool.name() + ", so `" + argument + "` must name one.",
          choices(able));
    }
    return able.getFirst();
  }

  private static Refusal disabled(String message) {
    return new Refusal(
        ErrorCode.TOOL_DISABLED,
        message,
        "A device's owner enables tools in its device.yaml: changes need filesystem.writable_roots (--write), and commands need commands.mode (--commands).");
  }

  private Refusal unknownDevice(String name) {
    return new Refusal(
        ErrorCode.UNKNOWN_DEVICE,
        "You may use no device named "
            + Names.quote(name)
            + "."
            + Names.suggest(name, firstDevices().stream().map(Device::name).toList()),
        choices(firstDevices()));
  }

  /**
   * Enough to give advice from. A list of thousands of wrong names must not scan the fleet for
   * each.
   */
  private List<Device> firstDevices() {
    return fleet.devices().stream().filter(caller::reaches).limit(MAX_NAMES_SHOWN + 1L).toList();
  }

  private static String choices(List<Device> devices) {
    if (devices.isEmpty()) {
      return "The owner can enrol a device with `fleetbridge invite`.";
    }
    String names = devices.stream().limit(MAX_NAMES_SHOWN).map(Device::name).collect(joining(", "));
    return "Choose from: "
        + names
        + (devices.size() > MAX_NAMES_SHOWN ? ", and more in list_devices." : ".");
  }
}
