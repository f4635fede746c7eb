package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "resume",
    summary = "Show the last checkpoint, the plan and the latest decisions.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record Resume() implements WorkflowTool.Keeping {
  private static final int DECISION_CHARS = 500;

  /** Each part is absent until it has been saved. */
  public record Result(
      Checkpoint.@Nullable Result checkpoint, @Nullable WorkPlan plan, List<Note> decisions)
      implements ToolResult {
    @Override
    public String render() {
      var text = new StringJoiner("\n");
      text.add(checkpoint == null ? "No checkpoint yet." : checkpoint.render());
      if (plan != null) {
        text.add(plan.render());
      }
      for (Note decision : decisions) {
        text.add(
            "Decided: "
                + Wording.cut(decision.title() + " Why: " + decision.body(), DECISION_CHARS));
      }
      return text.toString();
    }
  }
}
