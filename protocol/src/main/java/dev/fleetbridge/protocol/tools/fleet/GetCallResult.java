package dev.fleetbridge.protocol.tools.fleet;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Conversing;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "get_call_result",
    summary = "Fetch the result of a call that answered STILL_RUNNING or OUTCOME_UNKNOWN.",
    scope = Scope.READ,
    effect = Effect.READS)
public record GetCallResult(
    @Role(Role.Kind.HANDLE) String callId,
    @Doc("How long to wait for it to finish.") @Default("20") @Range(min = 0, max = 45)
        int waitSeconds,
    @Doc("Ask it to stop.") @Default("false") boolean cancel)
    implements FleetTool, Conversing {}
