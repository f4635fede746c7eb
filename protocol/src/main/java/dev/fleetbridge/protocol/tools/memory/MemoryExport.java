package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "memory_export",
    summary = "Export the project's memories, oldest first, in the form that memory_import takes.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record MemoryExport(
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Default("object") Format format,
    @Doc("The last page's next_cursor.") @Range(min = 0) @Default("0") long cursor,
    @Doc("The size of a page. Above 55,000 it needs a JSON result.")
        @Range(min = 1000, max = MAX_CHARS)
        @Default("28000")
        int maxChars)
    implements MemoryTool {
  public static final int SCHEMA_VERSION = 1;
  public static final int MAX_CHARS = 8_000_000;

  /** One JSON object, or one a line. */
  public enum Format {
    OBJECT,
    JSONL
  }

  /** A page, as either {@code memories} or {@code jsonl}. */
  public record Result(
      int schemaVersion,
      String project,
      @Nullable Long nextCursor,
      @Nullable List<MemoryItem> memories,
      @Nullable String jsonl)
      implements ToolResult {
    @Override
    public String render() {
      return jsonl == null
          ? Json.tree(this).toString()
          : "# schema_version %d, %s%s\n%s"
              .formatted(
                  schemaVersion,
                  project,
                  nextCursor == null ? "" : "; export on with cursor=" + nextCursor,
                  jsonl);
    }
  }
}
