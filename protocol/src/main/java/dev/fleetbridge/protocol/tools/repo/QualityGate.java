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
    name = "quality_gate",
    summary = "Run the project's lint, build and test commands in turn, and report failures first.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record QualityGate(
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Default("true") boolean lint,
    @Default("true") boolean build,
    @Default("true") boolean test,
    @Default("false") boolean changedOnly,
    @Default("false") boolean stopOnFailure,
    @Doc("For each check.") @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Default("false") boolean network)
    implements RepoTool, Checking {
  public QualityGate {
    if (!lint && !build && !test) {
      throw new IllegalArgumentException("Leave at least one of lint, build and test on.");
    }
  }
}
