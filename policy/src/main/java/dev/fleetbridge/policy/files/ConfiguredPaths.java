package dev.fleetbridge.policy.files;

import dev.fleetbridge.protocol.Names;
import java.nio.file.Path;
import java.util.List;

/** Folders in device.yaml, which must mean the same wherever a node is started. */
public final class ConfiguredPaths {
  private ConfiguredPaths() {}

  public static void requireAbsolute(String key, List<String> folders) {
    for (String folder : folders) {
      Path path = Path.of(folder);
      if (!path.isAbsolute() && !path.startsWith("~")) {
        throw new IllegalArgumentException(
            Names.quote(folder)
                + " is a relative path. Give each of "
                + key
                + " in full, or starting with ~/.");
      }
    }
  }
}
