package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "task_state",
    summary = "Update the plan and show it. With no arguments, only show it.",
    scope = Scope.WRITE,
    effect = Effect.ADDS,
    onGateway = true)
public record TaskState(
    @Doc("Counted from 0.") @Range(min = 0) @Nullable Integer setStepDone,
    @Default("[]") List<String> addSteps,
    WorkPlan.@Nullable Status status)
    implements WorkflowTool.Keeping {
  public TaskState {
    Lines.check("add_steps", addSteps);
  }

  public boolean onlyShows() {
    return setStepDone == null && addSteps.isEmpty() && status == null;
  }
}
