package dev.fleetbridge.protocol.tools.search;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "list_searches",
    summary = "List your recent searches.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ListSearches() implements SearchTool {

  /** The caller's searches, the oldest first. */
  public record Result(List<SearchSummary> searches) implements ToolResult {
    @Override
    public String render() {
      return searches.size()
          + " searches"
          + searches.stream().map(search -> "\n" + search.render()).collect(joining());
    }
  }
}
