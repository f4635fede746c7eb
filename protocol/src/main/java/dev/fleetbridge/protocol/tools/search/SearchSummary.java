package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.ToolResult;

/** A search without its results: a row of list_searches, and the reply of stop_search. */
public record SearchSummary(
    String searchId,
    SearchStatus status,
    String path,
    String pattern,
    int total,
    long elapsedMs,
    int restarts)
    implements ToolResult {

  @Override
  public String render() {
    return "%s  %s  %d results  %d ms  %s in %s"
        .formatted(searchId, Names.of(status), total, elapsedMs, pattern, path);
  }
}
