package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "run_build",
    summary = "Build the project, and report errors first.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record RunBuild(
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Doc("In place of the detected one.") @Role(Role.Kind.COMMAND) @Nullable String command,
    @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Default("false") boolean network)
    implements RepoTool, Checking {}
