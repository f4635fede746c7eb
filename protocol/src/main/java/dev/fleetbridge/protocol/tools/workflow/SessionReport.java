package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "session_report",
    summary = "Sum up the work so far: git state, review, plan, checkpoint and call counts.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record SessionReport(@Role(Role.Kind.PATH) @Default(".") String path)
    implements WorkflowTool {}
