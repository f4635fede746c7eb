package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.disk.Metadata;
import dev.fleetbridge.device.disk.OpenFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One state of a file.
 *
 * @param mode its permission bits; for a file that is yet to be created, before the umask
 * @param metadata known only for a file that was found on disk
 */
public record FileVersion(long size, String sha256, int mode, @Nullable Metadata metadata) {

  /** The state of an open file whose bytes were read as this content. */
  public static FileVersion of(OpenFile file, Content read) throws IOException {
    return new FileVersion(read.size(), read.sha256(), file.opened().mode(), file.metadata());
  }

  boolean isContentOf(OpenFile file) throws IOException {
    return file.opened().size() == size && Content.of(file).sha256().equals(sha256);
  }
}
