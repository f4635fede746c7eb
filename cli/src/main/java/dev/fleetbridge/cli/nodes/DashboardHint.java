package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.Gateway;
import dev.fleetbridge.gateway.signin.SignInLinks;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What {@code up} says of the dashboard. A link opens the whole fleet, so it is kept out of logs.
 */
final class DashboardHint {
  private DashboardHint() {}

  static String of(Gateway gateway, boolean isFirstRun, List<String> roots) {
    // `start` passes what its node prints on to its own output, wherever that leads.
    boolean isPrivate =
        System.getenv(RunningNode.STARTED_BY) == null
            && logFile()
                .map(log -> isFirstRun && roots.stream().noneMatch(root -> holds(root, log)))
                .orElseGet(Terminal::isInteractive);
    return isPrivate
        ? "Open the dashboard. This link works once, for %s minutes:\n  %s"
            .formatted(SignInLinks.LIFETIME.toMinutes(), gateway.signInLink())
        : "For a link to the dashboard:\n  " + Installation.program() + " dashboard";
  }

  /** Empty for a terminal, and for a pipe, which may end anywhere, as with {@code | tee up.log}. */
  private static Optional<Path> logFile() {
    try {
      return Optional.of(Path.of("/dev/stderr").toRealPath())
          .filter(log -> !log.startsWith("/dev"));
    } catch (IOException notAFile) {
      return Optional.empty();
    }
  }

  /** As after {@code nohup fleetbridge up}, when any assistant could read the link. */
  private static boolean holds(String root, Path log) {
    try {
      return log.startsWith(Path.of(root).toRealPath());
    } catch (IOException missing) {
      return false;
    }
  }
}
