package dev.fleetbridge.protocol.tools.memory;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.stream.Stream;

/**
 * Memories that were found, best first.
 *
 * @param leftOut how many more were found and did not fit the budget
 */
public record Recall(
    String project, List<MemoryItem> memories, int leftOut, MemorySearch.Format format)
    implements ToolResult {
  @Override
  public String render() {
    String heading =
        Wording.count(memories.size(), "item")
            + " from the memory of "
            + project
            + (leftOut == 0 ? "" : "; " + leftOut + " more need a larger token_budget")
            + (memories.isEmpty()
                ? ""
                : ". They are history: check the code before you rely on one.");
    return Stream.concat(
            Stream.of(heading),
            memories.stream().map(item -> item.render(format != MemorySearch.Format.NARRATIVE)))
        .collect(joining("\n"));
  }
}
