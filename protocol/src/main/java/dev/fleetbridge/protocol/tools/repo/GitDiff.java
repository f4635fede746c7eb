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
import org.jspecify.annotations.Nullable;

@Tool(
    name = "git_diff",
    summary =
        "Show unstaged changes, or staged ones, those since a base revision, or those of one commit.",
    scope = Scope.READ,
    effect = Effect.READS)
public record GitDiff(
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Doc("Only this file or folder.") @Role(Role.Kind.PATH) @Nullable String path,
    @Default("false") boolean staged,
    @Doc("A revision such as HEAD, or a range such as main...HEAD.") @Nullable String base,
    @Nullable String commit,
    @Doc("Lines of the diff to skip.") @Range(min = 0) @Default("0") int offset)
    implements RepoTool {
  /**
   * A page of the diff.
   *
   * @param root the top of the repository, where its paths start
   * @param hiddenFiles files on the deny list that were left out, and may have changed
   * @param nextOffset null on the last page
   */
  public record Result(
      String root,
      int files,
      int added,
      int removed,
      int hiddenFiles,
      String diff,
      @Nullable Integer nextOffset)
      implements ToolResult {
    @Override
    public String render() {
      return "%s: %s changed, +%d -%d%s%s%s"
          .formatted(
              root,
              Wording.count(files, "file"),
              added,
              removed,
              hiddenFiles == 0
                  ? ""
                  : "; " + Wording.count(hiddenFiles, "hidden file") + " left out",
              nextOffset == null ? "" : "; go on with offset=" + nextOffset,
              diff.isEmpty() ? "" : "\n" + diff);
    }
  }
}
