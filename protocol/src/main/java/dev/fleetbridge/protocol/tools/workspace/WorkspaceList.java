package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "workspace_list",
    summary = "List the workspaces that you may use.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record WorkspaceList() implements WorkspaceTool.Choosing {
  /** One workspace. */
  public record Entry(String id, String device, String root, boolean selected) {
    String render() {
      return "%s: %s on %s%s"
          .formatted(id, Wording.path(root), device, selected ? " (selected)" : "");
    }
  }

  /** In the order of their ids. */
  public record Result(List<Entry> workspaces) implements ToolResult {
    @Override
    public String render() {
      return workspaces.isEmpty()
          ? "0 workspaces. The owner adds one with `fleetbridge workspace add`."
          : Wording.table(
              Wording.count(workspaces.size(), "workspace"),
              workspaces.stream().map(Entry::render).toList());
    }
  }
}
