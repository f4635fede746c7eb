package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "workspace_current",
    summary = "Show which workspace this chat is bound to.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record WorkspaceCurrent() implements WorkspaceTool.Choosing {
  /** The session id is what this chat's memories are filed under. */
  public record Result(String workspaceId, String device, String root, String sessionId)
      implements ToolResult {
    @Override
    public String render() {
      return "%s: %s on %s. session_id=%s".formatted(workspaceId, root, device, sessionId);
    }
  }
}
