package dev.fleetbridge.device.files.reading;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.device.text.Encoding;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Where the last read of each large file began, so that paging through it scans it once. */
final class Bookmarks {
  private static final int FILES = 64;
  private static final long WORTH_BYTES = 1 << 20;

  private final LinkedHashMap<Path, Bookmark> latest = new LinkedHashMap<>();

  private record Bookmark(Stat version, Encoding encoding, TextFile.Mark mark) {}

  /** Finds a line, starting from the bookmark if it is still good and lies before the line. */
  TextFile.Mark find(OpenFile file, TextFile text, long line) throws DiskException {
    Stat version = file.opened();
    if (line == 0 || version.size() < WORTH_BYTES) {
      return text.forwardTo(line, text.start());
    }
    Bookmark known = get(file.path());
    boolean usable =
        known != null
            && known.version().isSameVersion(version)
            && known.encoding().equals(text.encoding())
            && known.mark().line() <= line;
    TextFile.Mark found =
        text.forwardTo(line, known != null && usable ? known.mark() : text.start());
    if (version.isSettled()) {
      put(file.path(), new Bookmark(version, text.encoding(), found));
    }
    return found;
  }

  private synchronized @Nullable Bookmark get(Path path) {
    return latest.get(path);
  }

  private synchronized void put(Path path, Bookmark bookmark) {
    latest.putLast(path, bookmark);
    if (latest.size() > FILES) {
      latest.pollFirstEntry();
    }
  }
}
