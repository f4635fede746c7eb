package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "git",
    summary =
        "Run git with these arguments and no shell. log, show, diff, blame and other reads also work with commands off.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record Git(
    @Doc("The subcommand first, such as [\"commit\",\"-m\",\"Fix it\"].") List<String> args,
    @Role(Role.Kind.PATH) @Default(".") String cwd,
    @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Default("false") boolean network,
    @Doc("May write git config and hooks.") @Default("false") boolean changeProtected)
    implements RepoTool {
  /** How it ended. */
  public record Result(
      String cwd,
      int exitCode,
      boolean timedOut,
      String stdout,
      String stderr,
      boolean truncated,
      List<String> notes)
      implements ToolResult {
    @Override
    public String render() {
      String facts =
          (timedOut ? "timed out and was ended" : "exit " + exitCode)
              + (truncated ? "; output was cut: ask for less" : "");
      return Stream.of(
              Stream.of(facts),
              notes.stream().map(note -> "[" + note + "]"),
              Stream.of(stdout, stderr.isEmpty() ? "" : "[stderr]\n" + stderr))
          .flatMap(parts -> parts)
          .filter(part -> !part.isEmpty())
          .map(part -> part.endsWith("\n") ? part.substring(0, part.length() - 1) : part)
          .collect(Collectors.joining("\n"));
    }
  }
}
