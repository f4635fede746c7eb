package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.sandbox.Grants;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.Shell;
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
    Optional<Shell.Dialect> readsCommands) {}
