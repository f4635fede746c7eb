package dev.fleetbridge.cli.nodes;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** What a node prints, kept in two files of bounded size for `fleetbridge logs`. */
public record NodeLog(Home home) {
  static final long MAX_FILE_BYTES = 5L << 20;

  public Path file() {
    return home.folder().resolve("logs/node.log");
  }

  public Path earlierFile() {
    return file().resolveSibling("node.log.1");
  }

  /** From now on, keeps all guidance. Only the holder of the node's lock may. */
  void keep() throws IOException {
    PrivateFiles.createFolder(requireNonNull(file().getParent()));
    Terminal.copyGuidanceTo(this::append);
  }

  synchronized void append(byte[] text) {
    try {
      if (file().toFile().length() > MAX_FILE_BYTES) {
        Files.move(file(), earlierFile(), StandardCopyOption.REPLACE_EXISTING);
      }
      Files.write(file(), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException full) {
      // A node goes on without its log. Only the audit log is a condition for serving.
    }
  }
}
