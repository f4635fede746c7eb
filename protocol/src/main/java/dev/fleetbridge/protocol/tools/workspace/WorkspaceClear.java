package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "workspace_clear",
    summary = "End this chat's binding to its workspace.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record WorkspaceClear() implements WorkspaceTool.Choosing {
  /** The workspace's own state stays. */
  public record Result(boolean cleared, String workspaceId) implements ToolResult {
    @Override
    public String render() {
      return "This chat is no longer bound to " + workspaceId + ".";
    }
  }
}
