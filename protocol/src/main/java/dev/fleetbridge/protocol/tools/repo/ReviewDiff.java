package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "review_diff",
    summary =
        "Check added lines for secrets, conflict markers, risky calls, debug output and TODOs. By default: all uncommitted work, new files too.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ReviewDiff(
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Doc("Only this file or folder.") @Role(Role.Kind.PATH) @Nullable String path,
    @Default("false") boolean staged,
    @Doc("A revision or range to compare with.") @Nullable String base,
    @Nullable String commit)
    implements RepoTool {
  /** CLEAN has no changes. PASS has at worst P3 findings, WARN has P2, and BLOCK has P1. */
  public enum Verdict {
    CLEAN,
    PASS,
    WARN,
    BLOCK
  }

  /**
   * The findings, worst first.
   *
   * @param total how many there are, listed or not
   */
  public record Result(
      String root, Verdict verdict, int files, int addedLines, int total, List<Finding> findings)
      implements ToolResult {
    @Override
    public String render() {
      return Wording.table(
          "%s: %s in %s added to %s in %s%s"
              .formatted(
                  verdict,
                  Wording.count(total, "finding"),
                  Wording.count(addedLines, "line"),
                  Wording.count(files, "file"),
                  root,
                  total > findings.size()
                      ? "; the worst " + findings.size() + " follow: give a path for others"
                      : ""),
          findings.stream().map(Finding::render).toList());
    }
  }
}
