package dev.fleetbridge.protocol.tools.workflow;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "list_notes",
    summary = "Show the workspace's notes or decisions, newest first.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record ListNotes(
    @Default("note") Note.Kind kind,
    @Range(min = 1, max = 100) @Default("10") int limit,
    @Range(min = 0) @Default("0") int offset)
    implements WorkflowTool.Keeping {
  /** A page. */
  public record Result(Note.Kind kind, List<Note> notes, long total, @Nullable Integer nextOffset)
      implements ToolResult {
    @Override
    public String render() {
      String heading =
          notes.size()
              + " of "
              + Wording.count(total, Names.of(kind))
              + (nextOffset == null ? "" : "; list on with offset=" + nextOffset);
      return Stream.concat(Stream.of(heading), notes.stream().map(Note::render))
          .collect(joining("\n\n"));
    }
  }
}
