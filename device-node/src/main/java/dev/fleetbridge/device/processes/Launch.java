package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.sandbox.Grants;
import dev.fleetbridge.device.sandbox.Sandbox;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.Shell;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A command that has been resolved and judged.
 *
 * @param risks what must be allowed before it starts
 * @param readsCommands the dialect of its input, if it is a shell
 */
record Launch(
    String command,
    Program program,
    Grants grants,
    int timeoutSeconds,
    List<Risk> risks,
    Optional<Shell.Dialect> readsCommands) {
  /** Refuses what the sandbox could not run. A catastrophe is left to be refused as one. */
  void checkIn(Sandbox sandbox) throws IOException {
    if (risks.stream().noneMatch(risk -> risk.kind() == Risk.Kind.CATASTROPHIC)) {
      sandbox.check(grants);
    }
  }
}
