package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "repo_map",
    summary =
        "Outline a folder within a token budget: its tree, and each source file's top-level definitions.",
    scope = Scope.READ,
    effect = Effect.READS)
public record RepoMap(
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Doc("Most levels of folders to open.") @Range(min = 1, max = 64) @Default("64") int depth,
    @Range(min = 100, max = Tokens.MOST) @Default("2000") int tokenBudget)
    implements RepoTool {
  /**
   * A file, or a folder if its name ends in a slash.
   *
   * @param level how many of the entries above it are folders that hold it
   * @param filesLeftOut how many files below a folder no entry below it stands for
   */
  public record Entry(int level, String name, int filesLeftOut, List<String> symbols) {
    public String render() {
      return " ".repeat(level)
          + Wording.path(name)
          + (filesLeftOut == 0 ? "" : " (+" + filesLeftOut + ")")
          + (symbols.isEmpty() ? "" : ": " + String.join(" ", symbols));
    }
  }

  /** The tree, from the top down. */
  public record Result(String path, int files, int filesShown, List<Entry> entries)
      implements ToolResult {
    @Override
    public String render() {
      String rest =
          filesShown == files
              ? ""
              : ", "
                  + filesShown
                  + " shown; (+N) counts the rest: map that folder, or raise token_budget";
      return Wording.table(
          path + ": " + Wording.count(files, "file") + rest,
          entries.stream().map(Entry::render).toList());
    }
  }
}
