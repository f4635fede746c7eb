package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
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
 * @param arguments the JSON that the caller gave, less {@code device}
 * @param device null if the gateway answers it
 */
public record Action(
    Token caller, ToolSpec tool, ToolCall call, ByteString arguments, @Nullable Device device) {

  public static Action of(
      Token caller, ToolSpec tool, ToolCall call, JsonNode arguments, @Nullable Device device) {
    return new Action(
        caller, tool, call, UnsafeByteOperations.unsafeWrap(Json.bytes(arguments)), device);
  }

  /** The same call on another device. The arguments are shared, not copied. */
  Action on(Device other) {
    return new Action(caller, tool, call, arguments, other);
  }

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
