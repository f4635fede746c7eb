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
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "git_status",
    summary = "Show the branch, the changed and untracked files and, if asked, the latest commits.",
    scope = Scope.READ,
    effect = Effect.READS)
public record GitStatus(
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Doc("Only this file or folder.") @Role(Role.Kind.PATH) @Nullable String path,
    @Range(min = 0, max = 100) @Default("0") int commits)
    implements RepoTool {
  /**
   * A changed path, with the letters of {@code git status --short}.
   *
   * @param from its earlier path, if it was renamed
   */
  public record File(String index, String worktree, String path, @Nullable String from) {

    String render() {
      return index
          + worktree
          + " "
          + (from == null ? "" : Wording.path(from) + " -> ")
          + Wording.path(path);
    }
  }

  /**
   * The state of a repository.
   *
   * @param root its top folder, where the paths start
   * @param branch null if HEAD is detached
   * @param head null before the first commit
   * @param counts the paths that were added, modified, deleted, renamed, conflicted, untracked and
   *     hidden
   */
  public record Result(
      String root,
      @Nullable String branch,
      @Nullable String head,
      @Nullable String upstream,
      int ahead,
      int behind,
      boolean clean,
      Map<String, Integer> counts,
      List<File> files,
      boolean truncated,
      List<String> commits)
      implements ToolResult {
    @Override
    public String render() {
      String changes =
          counts.entrySet().stream()
              .map(each -> each.getValue() + " " + each.getKey())
              .collect(Collectors.joining(", "));
      String heading =
          "%s: %s at %s%s; %s%s"
              .formatted(
                  root,
                  branch == null ? "detached" : branch,
                  head == null ? "no commit yet" : head,
                  upstream == null
                      ? ""
                      : ", " + ahead + " ahead of and " + behind + " behind " + upstream,
                  clean ? "clean" : changes,
                  truncated ? "; only " + files.size() + " are listed: give a path" : "");
      return Wording.table(
          heading,
          Stream.concat(
                  commits.stream().map(commit -> "commit " + commit),
                  files.stream().map(File::render))
              .toList());
    }
  }
}
