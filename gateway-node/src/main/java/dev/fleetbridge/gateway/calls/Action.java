package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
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
    Token caller,
    ToolSpec tool,
    ToolCall call,
    ByteString arguments,
    @Nullable Device device,
    @Nullable Workspace workspace) {
  public static Action of(
      Token caller, ToolSpec tool, ToolCall call, JsonNode arguments, @Nullable Device device) {
    return new Action(
        caller, tool, call, UnsafeByteOperations.unsafeWrap(Json.bytes(arguments)), device, null);
  }

  /** The same call on another device. The arguments are shared, not copied. */
  Action on(Device other) {
    return new Action(caller, tool, call, arguments, other, workspace);
  }

  /** The same call, confined to a workspace if one is given. */
  public Action in(@Nullable Workspace place) {
    return place == null ? this : new Action(caller, tool, call, arguments, device, place);
  }

  /** Who owns what a token's calls leave behind. Its workspaces see nothing of each other's. */
  static String ownerOf(Token caller, @Nullable Workspace workspace) {
    return workspace == null ? caller.id() : caller.id() + "@" + workspace.stateKey();
  }

  public Device target() {
    return requireNonNull(device);
  }

  /**
   * Equal for two calls only if caller, workspace, device, tool and every argument, defaults too,
   * are.
   */
  public String fingerprint() {
    return fingerprintOn(
        device == null ? List.of() : List.of(device.name() + " " + device.keyPin()));
  }

  String fingerprintOn(List<String> targets) {
    return Sha256.hex(Json.bytes(List.of(ownerOf(caller, workspace), targets, tool.name(), call)));
  }
}
