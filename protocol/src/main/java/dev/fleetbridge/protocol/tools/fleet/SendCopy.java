package dev.fleetbridge.protocol.tools.fleet;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;

/**
 * Opens the source of a copy. It is in no toolset, so only a gateway can ask for it.
 *
 * @param copyId the id under which the gateway and the destination audit the same copy
 */
@Tool(
    name = "send_copy",
    summary = "Open a copy's source.",
    scope = Scope.READ,
    effect = Effect.READS)
public record SendCopy(
    @Role(Role.Kind.PATH) String source,
    @Role(Role.Kind.NAME) String destinationDevice,
    @Role(Role.Kind.NAME) String copyId)
    implements CopyEnd {
  public static final ToolSpec SPEC = ToolSpec.of(Toolset.FLEET, SendCopy.class);

  /** Its pieces can now be fetched under the call's id. */
  public record Result() implements ToolResult {
    @Override
    public String render() {
      return "Open.";
    }
  }
}
