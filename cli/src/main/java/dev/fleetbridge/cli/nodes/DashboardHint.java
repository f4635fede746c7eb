package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.gateway.Gateway;
import dev.fleetbridge.gateway.signin.SignInLinks;
import dev.fleetbridge.runtime.install.Installation;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code up} says of the dashboard. A link opens the whole fleet, so it is kept out of logs.
 */
final class DashboardHint {
  private DashboardHint() {}

  static String of(Gateway gateway, boolean isFirstRun, List<String> roots) {
    boolean watched =
        isFirstRun || Stream.ofNullable(System.console()).anyMatch(Console::isTerminal);
    return watched && roots.stream().noneMatch(DashboardHint::holdsTheLog)
        ? "Open the dashboard. This link works once, for %s minutes:\n  %s"
            .formatted(SignInLinks.LIFETIME.toMinutes(), gateway.signInLink())
        : "For a link to the dashboard:\n  " + Installation.program() + " dashboard";
  }

  /** As after {@code nohup fleetbridge up}, when any assistant could read the link. */
  private static boolean holdsTheLog(String root) {
    try {
      return Path.of("/dev/stderr").toRealPath().startsWith(Path.of(root).toRealPath());
    } catch (IOException notAFile) {
      return false;
    }
  }
}
