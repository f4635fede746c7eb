package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid call that its caller is allowed to make.
 *
 * @param arguments as the caller gave them, less {@code device}
 * @param device null if the gateway answers it
 */
public record Action(
    Token caller, ToolSpec tool, ToolCall call, ObjectNode arguments, @Nullable Device device) {

  public Device target() {
    return requireNonNull(device);
  }

  /** Equal for two calls only if caller, device, tool and every argument, defaults too, are. */
  public String fingerprint() {
    return fingerprintOn(List.of(target().name() + " " + target().keyPin()));
  }

  String fingerprintOn(List<String> targets) {
    return Sha256.hex(Json.bytes(List.of(caller.id(), targets, tool.name(), call)));
  }
}
