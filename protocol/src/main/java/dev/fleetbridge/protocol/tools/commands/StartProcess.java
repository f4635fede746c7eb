package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "start_process",
    summary = "Start a server, REPL or long job as a session. Waits as read_process_output does.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record StartProcess(
    @Role(Role.Kind.COMMAND) String command,
    @Role(Role.Kind.PATH) @Nullable String cwd,
    @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Nullable Boolean pty,
    @Default("false") boolean network,
    @Default("false") boolean changeProtected,
    @Range(min = 0) @Nullable Double waitSeconds,
    @Nullable String waitFor,
    @Range(min = 1) @Nullable Integer quietMs)
    implements CommandTool, Launching, Waiting {}
