package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Duration;

@Tool(
    name = "workspace_select",
    summary = "Bind this chat to a workspace, as when the user writes `workspace ID`.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record WorkspaceSelect(@Role(Role.Kind.NAME) String id) implements WorkspaceTool.Choosing {
  /** The argument by which any call says which chat it is from. */
  public static final String BINDING = "workspace_binding";

  /** The binding is shown only here. */
  public record Result(
      String workspaceId,
      String workspaceBinding,
      String device,
      String root,
      long expiresInSeconds)
      implements ToolResult {
    @Override
    public String render() {
      return "Selected %s: %s on %s. workspace_binding=%s\nPass it on every later call in this chat, and in no other. It ends after %d idle hours."
          .formatted(
              workspaceId,
              root,
              device,
              workspaceBinding,
              Duration.ofSeconds(expiresInSeconds).toHours());
    }
  }
}
