package dev.fleetbridge.device.disk;

import java.time.Duration;
import java.time.Instant;

/**
 * What the file system says about an entry.
 *
 * @param mode the permission bits, with setuid, setgid and sticky
 * @param links how many names it has
 */
public record Stat(
    Kind kind,
    long size,
    int mode,
    int owner,
    int group,
    int links,
    long inode,
    Instant modified,
    Instant accessed) {
  /** Within one tick of the clock of a file system, a second write leaves the same timestamp. */
  private static final Duration COARSEST_TICK = Duration.ofSeconds(2);

  public boolean isFolder() {
    return kind == Kind.DIRECTORY;
  }

  /** Whether nothing has written to or replaced the entry between the two looks. */
  public boolean isSameVersion(Stat other) {
    return inode == other.inode && size == other.size && modified.equals(other.modified);
  }

  /** Whether a later write is sure to show in {@link #isSameVersion}. */
  public boolean isSettled() {
    return modified.plus(COARSEST_TICK).isBefore(Instant.now());
  }
}
