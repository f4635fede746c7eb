package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "run_command",
    summary = "Run a command and wait for it.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record RunCommand(
    @Role(Role.Kind.COMMAND) String command,
    @Doc("Default: the first root.") @Role(Role.Kind.PATH) @Nullable String cwd)
    implements CommandTool {}
