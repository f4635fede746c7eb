package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "decision_log",
    summary = "Record a decision and its reason. resume and list_notes show them.",
    scope = Scope.WRITE,
    effect = Effect.ADDS,
    onGateway = true)
public record DecisionLog(
    @Range(min = 1, max = 1000) String decision, @Range(min = 1, max = 4000) String why)
    implements WorkflowTool.Keeping {}
