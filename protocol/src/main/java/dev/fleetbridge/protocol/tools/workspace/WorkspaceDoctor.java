package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "workspace_doctor",
    summary =
        "Check that the workspace is ready for work: device, folders, commands, git, tests and memory.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record WorkspaceDoctor(@Role(Role.Kind.PATH) @Default(".") String path)
    implements WorkspaceTool {
  /** One finding. A warning says what to do. */
  public record Check(String name, boolean ok, String detail) {
    String render() {
      return (ok ? "ok " : "WARN ") + name + ": " + detail;
    }
  }

  /** The score is the share of checks that passed, out of 100. */
  public record Result(String workspaceId, int score, List<Check> checks) implements ToolResult {
    @Override
    public String render() {
      return Wording.table(
          workspaceId + ": score " + score, checks.stream().map(Check::render).toList());
    }
  }
}
