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
    name = "run_tests",
    summary = "Run the project's tests, and report failures first.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record RunTests(
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Doc("In place of the detected one. With changed_only, {files} stands for the test files.")
        @Role(Role.Kind.COMMAND)
        @Nullable String command,
    @Doc("Only tests that uncommitted changes can reach.") @Default("false") boolean changedOnly,
    @Doc("With changed_only, also the commits since this revision.") @Nullable String base,
    @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Default("false") boolean network)
    implements RepoTool, Checking {
  public static final String FILES = "{files}";

  public RunTests {
    if (base != null && !changedOnly) {
      throw new IllegalArgumentException("base needs changed_only.");
    }
    if (command != null && changedOnly != command.contains(FILES)) {
      throw new IllegalArgumentException(
          "A command holds " + FILES + " if, and only if, changed_only is set.");
    }
  }
}
