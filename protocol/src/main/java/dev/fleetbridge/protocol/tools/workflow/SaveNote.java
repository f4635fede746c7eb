package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "save_note",
    summary = "Add a note to the workspace. It is kept outside the project's files.",
    scope = Scope.WRITE,
    effect = Effect.ADDS,
    onGateway = true)
public record SaveNote(
    @Range(min = 1, max = 300) String title, @Range(min = 1, max = 20_000) String body)
    implements WorkflowTool.Keeping {}
