package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

@Tool(
    name = "checkpoint",
    summary = "Leave a hand-over for the next chat, in place of the last one. It saves no files.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS,
    onGateway = true)
public record Checkpoint(
    @Range(min = 1, max = 4000) String summary,
    @Default("[]") List<String> nextSteps,
    @Default("[]") List<String> filesTouched)
    implements WorkflowTool.Keeping {
  public Checkpoint {
    Lines.check("next_steps", nextSteps);
    Lines.check("files_touched", filesTouched);
  }

  /** The hand-over as it is kept. */
  public record Result(
      Instant savedAt, String summary, List<String> nextSteps, List<String> filesTouched)
      implements ToolResult {
    @Override
    public String render() {
      return "Checkpoint of "
          + savedAt.truncatedTo(ChronoUnit.SECONDS)
          + ": "
          + summary
          + Lines.labelled("next", nextSteps)
          + Lines.labelled("files", filesTouched);
    }
  }
}
