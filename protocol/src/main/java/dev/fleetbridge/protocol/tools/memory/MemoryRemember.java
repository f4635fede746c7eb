package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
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
    name = "memory_remember",
    summary =
        "Keep a fact, decision or solution for later chats on any clone of this project. Give no secrets.",
    scope = Scope.WRITE,
    effect = Effect.ADDS,
    onGateway = true)
public record MemoryRemember(
    @Range(min = 1, max = MemoryItem.MAX_CHARS) String content,
    @Default("fact") MemoryItem.Kind kind,
    @Doc("More words to find it by.") @Default("[]") List<String> concepts,
    @Default("[]") List<String> files,
    @Doc("Default: for good.") @Range(min = 1, max = 36_500) @Nullable Integer ttlDays,
    @Role(Role.Kind.PATH) @Default(".") String path)
    implements MemoryTool {
  public MemoryRemember {
    MemoryItem.check(content, concepts, files);
  }

  /** What was stored. */
  public record Result(String project, MemoryItem memory) implements ToolResult {
    @Override
    public String render() {
      Instant end = memory.expiresAt();
      return "Remembered for "
          + project
          + (end == null ? "" : " until " + end.truncatedTo(ChronoUnit.SECONDS))
          + ". memory_id="
          + memory.id();
    }
  }
}
