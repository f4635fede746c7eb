package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "memory_search",
    summary = "Search the project's memories by their words, best match first.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record MemorySearch(
    @Range(min = 1, max = MAX_QUERY_CHARS) String query,
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Range(min = 1, max = 100) @Default("10") int limit,
    @Default("full") Format format,
    @Range(min = 50, max = MAX_TOKENS) @Default("5000") int tokenBudget)
    implements MemoryTool {
  public static final int MAX_QUERY_CHARS = 2000;
  public static final int MAX_TOKENS = 7000;

  /** Compact gives only the start of each item, and narrative leaves out the ids. */
  public enum Format {
    FULL,
    COMPACT,
    NARRATIVE
  }
}
