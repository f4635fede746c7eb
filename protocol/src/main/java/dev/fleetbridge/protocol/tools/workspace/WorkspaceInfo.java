package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "workspace_info",
    summary = "Show the workspace's folders, git origin and policy, as its device sees them.",
    scope = Scope.READ,
    effect = Effect.READS)
public record WorkspaceInfo() implements WorkspaceTool {
  /**
   * A folder that calls may reach.
   *
   * @param origin its git remote as host/path, without credentials
   */
  public record Root(String path, boolean writable, @Nullable String origin) {
    public String render() {
      return Wording.path(path)
          + (writable ? " (read-write)" : " (read-only)")
          + (origin == null ? "" : ", origin " + origin);
    }
  }

  /**
   * The facts.
   *
   * @param roots the first is where relative paths start
   * @param commands disabled, allowlist or unrestricted
   */
  public record Result(
      String device, List<Root> roots, String profile, String commands, boolean sandbox)
      implements ToolResult {
    @Override
    public String render() {
      String heading =
          "%s: profile %s, commands %s%s"
              .formatted(device, profile, commands, sandbox ? "" : ", no sandbox");
      return Wording.table(heading, roots.stream().map(Root::render).toList());
    }
  }
}
