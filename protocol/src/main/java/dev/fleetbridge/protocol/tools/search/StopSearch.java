package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "stop_search",
    summary = "Stop a search. Its results so far stay readable.",
    scope = Scope.READ,
    effect = Effect.READS)
public record StopSearch(@Role(Role.Kind.HANDLE) String searchId) implements SearchTool {}
