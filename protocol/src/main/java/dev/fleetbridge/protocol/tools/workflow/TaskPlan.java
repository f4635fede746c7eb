package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import java.util.List;

@Tool(
    name = "task_plan",
    summary = "Set the workspace's plan, in place of any earlier one.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS,
    onGateway = true)
public record TaskPlan(@Range(min = 1, max = 1000) String goal, @Range(min = 1) List<String> steps)
    implements WorkflowTool.Keeping {
  public TaskPlan {
    Lines.check("steps", steps);
  }
}
