package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "interact_with_process",
    summary = "Send input to a session, then read. \\u0003 is Ctrl-C and \\u0004 ends the input.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record InteractWithProcess(
    @Role(Role.Kind.HANDLE) String sessionId,
    String input,
    @Default("true") boolean appendNewline,
    @Range(min = 0) @Nullable Double waitSeconds,
    @Nullable String waitFor,
    @Range(min = 1) @Nullable Integer quietMs)
    implements CommandTool, Waiting {}
