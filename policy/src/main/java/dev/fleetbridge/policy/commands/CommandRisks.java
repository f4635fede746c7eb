package dev.fleetbridge.policy.commands;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the wording of a command line shows to be risky. A script or a variable hides anything from
 * it, so it is advice on top of the sandbox and never the boundary.
 *
 * @param sandboxed whether the sandbox already keeps the command from the network and from other
 *     processes
 * @param isProtected whether a path, as the command spells it, is a protected file
 */
public record CommandRisks(boolean sandboxed, Predicate<String> isProtected) {
  private static final Set<String> KILLERS = Set.of("pkill", "killall", "taskkill", "stop-process");
  private static final Set<String> REMOTE_TOOLS =
      Set.of("ssh", "scp", "sftp", "nc", "ncat", "telnet", "ftp");

  public List<Risk> of(String line, Shell.Dialect dialect) {
    var risks = new LinkedHashSet<Risk>();
    if (Catastrophes.isForkBomb(line)) {
      risks.add(new Risk(Risk.Kind.CATASTROPHIC, "The command is a fork bomb."));
    }
    for (Invocation run : Invocations.in(line, dialect)) {
      inspect(run, (kind, does) -> risks.add(risk(kind, run.program(), does)));
      GitCommand.of(run)
          .ifPresent(git -> inspect(git, (kind, does) -> risks.add(risk(kind, git.name(), does))));
    }
    return List.copyOf(risks);
  }

  private void inspect(Invocation run, BiConsumer<Risk.Kind, String> found) {
    Catastrophes.of(run).ifPresent(does -> found.accept(Risk.Kind.CATASTROPHIC, does));
    if (Deletions.destroysFiles(run)) {
      found.accept(Risk.Kind.DESTRUCTIVE_COMMAND, "deletes files in bulk, past the trash");
    }
    if (Installs.installs(run)) {
      found.accept(Risk.Kind.INSTALL, "installs software");
    }
    writtenBy(run)
        .filter(isProtected)
        .findFirst()
        .ifPresent(
            path ->
                found.accept(
                    Risk.Kind.PROTECTED_FILE, "changes the protected file " + Names.quote(path)));
    if (!sandboxed && KILLERS.contains(run.program())) {
      found.accept(Risk.Kind.KILL_PROCESS, "ends other processes");
    }
    if (!sandboxed
        && (Installs.isDownloader(run.program()) || REMOTE_TOOLS.contains(run.program()))) {
      found.accept(Risk.Kind.NETWORK, "uses the network");
    }
  }

  private void inspect(GitCommand git, BiConsumer<Risk.Kind, String> found) {
    if (git.discardsWork()) {
      found.accept(Risk.Kind.DESTRUCTIVE_GIT, "discards work or rewrites history");
    }
    if (git.changesConfig()) {
      found.accept(Risk.Kind.PROTECTED_FILE, "changes the repository's config");
    }
    if (!sandboxed && git.usesNetwork()) {
      found.accept(Risk.Kind.NETWORK, "uses the network");
    }
  }

  private static Stream<String> writtenBy(Invocation run) {
    List<String> operands = run.operands();
    Stream<String> named =
        switch (run.program()) {
          case "tee", "rm", "mv", "chmod", "touch" -> operands.stream();
          case "cp", "ln" -> operands.reversed().stream().limit(1);
          case "sed" -> run.hasFlag('i') ? operands.stream().skip(1) : Stream.empty();
          default -> Stream.empty();
        };
    return Stream.concat(run.outputs().stream(), named);
  }

  private static Risk risk(Risk.Kind kind, String program, String does) {
    return new Risk(
        kind, (program.isEmpty() ? "The command" : Names.quote(program)) + " " + does + ".");
  }
}
