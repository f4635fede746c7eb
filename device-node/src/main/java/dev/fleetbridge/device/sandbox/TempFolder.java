package dev.fleetbridge.device.sandbox;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The temp folder of one command, where it cannot be given a /tmp of its own. */
record TempFolder(Path path) {
  private static final Logger LOG = LoggerFactory.getLogger(TempFolder.class);

  static TempFolder beside(Path home) throws IOException {
    return new TempFolder(Files.createTempDirectory(requireNonNull(home.getParent()), "tmp"));
  }

  /** Only for when the command has ended, so that nothing can swap a folder for a link. */
  void remove() {
    try {
      PrivateFiles.deleteTree(path);
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Could not remove {}: {}", path, e.toString());
    }
  }
}
