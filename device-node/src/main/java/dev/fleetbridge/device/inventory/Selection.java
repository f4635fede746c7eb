package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.ignore.Glob;
import java.util.ArrayList;
import java.util.List;

/** Some of a folder's entries, sorted by name. */
public final class Selection {
  private final List<KnownEntry> entries;
  private final List<KnownEntry> files = new ArrayList<>();
  private final List<KnownFolder> folders = new ArrayList<>();
  private final long[] signatures;

  Selection(List<KnownEntry> entries) {
    this.entries = entries;
    signatures = new long[entries.size()];
    for (int i = 0; i < signatures.length; i++) {
      KnownEntry entry = entries.get(i);
      signatures[i] = Glob.signatureOf(entry.name());
      if (entry.folder() != null) {
        folders.add(entry.folder());
      } else if (entry.kind() == Kind.FILE) {
        files.add(entry);
      }
    }
  }

  /** A file that a caller named, of which nothing is remembered. */
  public static Selection ofFile(String name) {
    return new Selection(List.of(KnownEntry.ofFile(name)));
  }

  public List<KnownEntry> entries() {
    return entries;
  }

  /** The regular files among the entries. */
  public List<KnownEntry> files() {
    return files;
  }

  public List<KnownFolder> folders() {
    return folders;
  }

  /** {@link Glob#signatureOf} each entry, side by side, so that most names are never loaded. */
  public long[] signatures() {
    return signatures;
  }
}
