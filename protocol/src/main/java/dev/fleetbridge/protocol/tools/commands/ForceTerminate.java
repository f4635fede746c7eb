package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "force_terminate",
    summary = "End a session and all that it started.",
    scope = Scope.EXECUTE,
    effect = Effect.DESTROYS)
public record ForceTerminate(@Role(Role.Kind.HANDLE) String sessionId) implements CommandTool {}
