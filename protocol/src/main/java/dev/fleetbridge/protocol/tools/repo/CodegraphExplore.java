package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "codegraph_explore",
    summary = "Ask CodeGraph about the code, if the project has a .codegraph index.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record CodegraphExplore(
    String query,
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Range(min = 1) @Nullable Integer timeoutSeconds)
    implements RepoTool {
  /** CodeGraph's answer, or none if the project has no index. */
  public record Result(String path, RunCommand.@Nullable Result run) implements ToolResult {
    @Override
    public String render() {
      return run != null
          ? run.render()
          : path + " has no .codegraph index, so nothing ran. Use repo_symbols and search_code.";
    }
  }
}
