package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "run_commands",
    summary =
        "Run up to 12 commands, in turn or side by side. All are checked against the policy before any starts.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record RunCommands(
    @Role(Role.Kind.COMMAND) List<String> commands,
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Default("false") boolean parallel,
    @Range(min = 1, max = 4) @Default("4") int maxConcurrency,
    @Default("true") boolean stopOnFailure,
    @Doc("For each command.") @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Default("false") boolean network)
    implements RepoTool, Checking {
  private static final int MAX_COMMANDS = 12;

  public RunCommands {
    if (commands.isEmpty() || commands.size() > MAX_COMMANDS) {
      throw new IllegalArgumentException("Give 1 to " + MAX_COMMANDS + " commands.");
    }
  }
}
