package dev.fleetbridge.protocol.tools.files;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "list_changes",
    summary = "List your changes by file tools, newest first.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ListChanges(
    @Default("20") @Range(min = 1, max = 500) int limit,
    @Default("0") @Range(min = 0) int offset,
    @Role(Role.Kind.HANDLE) @Nullable String diffOf)
    implements FileTool.Reading {

  /**
   * One call that changed something.
   *
   * @param paths the first few that it touched, of {@code pathCount}
   * @param undoes for an undo, the change that it reversed
   */
  public record Item(
      String changeId,
      Instant at,
      String tool,
      List<String> paths,
      int pathCount,
      boolean undone,
      @Nullable String undoes) {
    String render() {
      return "%s %s %s%s %s%s%s"
          .formatted(
              changeId,
              at.truncatedTo(ChronoUnit.SECONDS),
              tool,
              undoes == null ? "" : " of " + undoes,
              paths.stream().map(Wording::path).collect(joining(", ")),
              pathCount > paths.size() ? " and " + (pathCount - paths.size()) + " more" : "",
              undone ? " (undone)" : "");
    }
  }

  /** A page of the caller's changes, or the one that {@code diff_of} names with its diff. */
  public record Result(List<Item> changes, int total, boolean truncated, @Nullable String diff)
      implements ToolResult {
    @Override
    public String render() {
      return Wording.table(
              Wording.count(total, "change") + (truncated ? "; raise offset for older ones" : ""),
              changes.stream().map(Item::render).toList())
          + (diff == null ? "" : "\n" + diff);
    }
  }
}
