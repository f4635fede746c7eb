package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

@Tool(
    name = "list_deleted",
    summary = "List the trash, newest first.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ListDeleted(@Default("50") @Range(min = 1, max = 500) int limit)
    implements FileTool.Reading {

  /** One deleted file or folder. */
  public record Item(
      String trashId,
      String originalPath,
      EntryType type,
      int entries,
      long bytes,
      Instant deletedAt,
      boolean originalExists) {
    public String render() {
      return "%s %s %s %s %s%s"
          .formatted(
              trashId,
              deletedAt.truncatedTo(ChronoUnit.SECONDS),
              Names.of(type),
              Wording.count(bytes, "byte"),
              Wording.path(originalPath),
              originalExists ? " (its place is taken)" : "");
    }
  }

  /** The newest items of every writable root. */
  public record Result(List<Item> items, int total, boolean truncated) implements ToolResult {
    @Override
    public String render() {
      return Wording.table(
          Wording.count(total, "item")
              + " in the trash"
              + (truncated ? "; raise limit for more" : ""),
          items.stream().map(Item::render).toList());
    }
  }
}
