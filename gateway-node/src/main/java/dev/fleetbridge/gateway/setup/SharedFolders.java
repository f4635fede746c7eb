package dev.fleetbridge.gateway.setup;

import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps the fleet's keys out of the folders that this machine shares with tools. */
final class SharedFolders {
  private SharedFolders() {}

  static void refuseInside(Home home, Path target) throws IOException {
    FilesystemPolicy shared =
        ConfigFiles.load(home.deviceConfig(), DevicePolicy.class).filesystem();
    Path place = real(target);
    for (String root : shared.allRoots()) {
      Path folder = real(Home.expand(root));
      if (place.startsWith(folder) && !place.startsWith(real(home.outermost()))) {
        throw new Refusal(
            ErrorCode.PATH_DENIED,
            "%s would hold the fleet's keys, and lies in the root %s, which tools can read."
                .formatted(target, root),
            "Choose a place outside every root.");
      }
    }
  }

  /** With links resolved, as far as the path exists. */
  private static Path real(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    return parent == null || Files.exists(absolute)
        ? absolute.toRealPath()
        : real(parent).resolve(absolute.getFileName()).normalize();
  }
}
