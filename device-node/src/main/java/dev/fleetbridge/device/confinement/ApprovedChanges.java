package dev.fleetbridge.device.confinement;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;

/**
 * The protected paths that file tools were lately allowed to change. The command sandbox sets aside
 * protected files that appear while a command runs, and must tell these from the command's own.
 */
public final class ApprovedChanges {
  private static final int REMEMBERED = 4096;

  private final LinkedHashMap<Path, Instant> latest = new LinkedHashMap<>();

  ApprovedChanges() {}

  /** Notes a real path just before it is changed. */
  public synchronized void note(Path path) {
    latest.putLast(path, Instant.now());
    if (latest.size() > REMEMBERED) {
      latest.pollFirstEntry();
    }
  }

  /** Whether this real path, or something below it, was changed with approval since then. */
  public synchronized boolean since(Path path, Instant start) {
    return latest.entrySet().stream()
        .anyMatch(change -> change.getKey().startsWith(path) && !change.getValue().isBefore(start));
  }
}
