package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "project_profile",
    summary =
        "Describe a project: languages, build tools, frameworks, scripts, important files, and its test, build and lint commands.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ProjectProfile(@Role(Role.Kind.PATH) @Default(".") String path) implements RepoTool {
  /**
   * What was detected.
   *
   * @param path the nearest folder that holds a manifest, where the commands run
   * @param languages source files by language, most first
   * @param commands by check: test, build or lint
   * @param overrides the profile file, if the project has one
   */
  public record Result(
      String path,
      Map<String, Integer> languages,
      List<String> packageManagers,
      List<String> frameworks,
      Map<String, String> commands,
      List<String> scripts,
      List<String> importantFiles,
      @Nullable String overrides,
      boolean codegraph)
      implements ToolResult {
    @Override
    public String render() {
      var rows = new ArrayList<String>();
      add(
          rows,
          "languages",
          languages.entrySet().stream()
              .map(each -> each.getKey() + " " + each.getValue())
              .toList());
      add(rows, "frameworks", frameworks);
      commands.forEach((check, command) -> rows.add(check + ": " + command));
      add(rows, "scripts", scripts);
      add(rows, "important files", importantFiles);
      add(rows, "overrides", Stream.ofNullable(overrides).toList());
      if (codegraph) {
        rows.add("It has a CodeGraph index, for codegraph_explore.");
      }
      return Wording.table(
          path
              + ": "
              + (packageManagers.isEmpty()
                  ? "no known build tool"
                  : String.join(", ", packageManagers)),
          rows);
    }

    private static void add(List<String> rows, String label, List<String> items) {
      if (!items.isEmpty()) {
        rows.add(label + ": " + String.join(", ", items.stream().map(Wording::path).toList()));
      }
    }
  }
}
