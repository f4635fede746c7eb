package dev.fleetbridge.device.files.trash;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.tools.files.EntryType;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A deleted file or folder. It lies in the trash under its key, beside {@code <key>.json}.
 *
 * @param key the random part of its id
 */
public record TrashItem(Root root, String key, Note note) {
  static final int FORMAT = 1;
  static final String NOTE_SUFFIX = ".json";

  /**
   * Where it came from. Anything that can write in the root can forge this, so a restore trusts it
   * no more than a caller's arguments.
   *
   * @param path from the root, so that it survives a move of the whole root
   */
  public record Note(
      int format, String path, EntryType type, int entries, long bytes, Instant deletedAt) {
    public Note {
      if (format != FORMAT || bytes < 0 || Path.of(path).isAbsolute()) {
        throw new IllegalArgumentException("It is not in format " + FORMAT + ".");
      }
    }
  }

  public Path originalPath() {
    return root.path().resolve(note.path());
  }

  /** Where it lies now. */
  public Path path() {
    return root.path().resolve(PathRules.TRASH).resolve(key);
  }

  Path notePath() {
    return path().resolveSibling(key + NOTE_SUFFIX);
  }
}
