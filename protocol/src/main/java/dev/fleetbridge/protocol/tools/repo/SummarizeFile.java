package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Conversing;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "summarize_file",
    summary =
        "Summarize a text file with the client's own model. The client must support sampling.",
    scope = Scope.READ,
    effect = Effect.READS)
public record SummarizeFile(
    @Role(Role.Kind.PATH) String path,
    @Doc("The longest summary.") @Default("500") @Range(min = 16, max = 8000) int maxTokens)
    implements RepoToolset, Conversing {
  /** A summary, which covers only the start of a file that is not {@code whole}. */
  public record Result(String path, int lines, boolean whole, String model, String summary)
      implements ToolResult {
    @Override
    public String render() {
      return "%s: %s %d lines, summarized by %s\n%s"
          .formatted(path, whole ? "all" : "only the first", lines, model, summary);
    }
  }
}
