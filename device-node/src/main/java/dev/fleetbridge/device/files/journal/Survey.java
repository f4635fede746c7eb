package dev.fleetbridge.device.files.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Comparator;

/**
 * What one walk learns about a file, link or folder.
 *
 * @param fingerprint of its names, kinds, sizes and first content. An edit that is undone leaves it
 *     as it was, which a fingerprint of timestamps would not
 * @param stamp of its names, sizes and timestamps, which any write changes
 */
public record Survey(Kind kind, int entries, long bytes, String fingerprint, String stamp) {
  private static final long HASHED_BYTES = 16 << 20;
  private static final int MAX_DEPTH = 256;

  /** Sees each entry below the top, by its path from there. */
  interface Visitor {
    void visit(Path relative, Kind kind);
  }

  static Survey of(Folder parent, String name, int maxEntries) throws IOException {
    return of(parent, name, maxEntries, (_, _) -> {});
  }

  static Survey of(Folder parent, String name, int maxEntries, Visitor visitor) throws IOException {
    var walk = new Walk(parent.path().resolve(name), maxEntries, visitor);
    Kind kind = walk.entry(parent, name, Path.of(""));

    return new Survey(
        kind, walk.entries, walk.bytes, Sha256.hex(walk.fingerprint), Sha256.hex(walk.stamp));
  }

  private static final class Walk {
    private final MessageDigest fingerprint = Sha256.newDigest();
    private final MessageDigest stamp = Sha256.newDigest();
    private final Path top;
    private final int maxEntries;
    private final Visitor visitor;
    private int entries;
    private long bytes;

    Walk(Path top, int maxEntries, Visitor visitor) {
      this.top = top;
      this.maxEntries = maxEntries;
      this.visitor = visitor;
    }

    Kind entry(Folder parent, String name, Path relative) throws IOException {
      Stat stat = parent.stat(name);
      if (stat == null) {
        throw Site.changedMeanwhile(parent.path().resolve(name).toString());
      }
      if (++entries > maxEntries || relative.getNameCount() > MAX_DEPTH) {
        throw new Refusal(
            ErrorCode.TOO_LARGE,
            "%s holds more than %d entries, or is more than %d deep."
                .formatted(top, maxEntries, MAX_DEPTH),
            "Take it in parts, or have its owner raise filesystem.max_delete_entries.");
      }
      long size = stat.kind() == Kind.FILE ? stat.size() : 0;
      String facts = relative + "\0" + stat.kind() + size + "\0";
      fingerprint.update(facts.getBytes(UTF_8));
      stamp.update((facts + stat.modified()).getBytes(UTF_8));
      switch (stat.kind()) {
        case FILE -> content(parent, name, size);
        case SYMLINK -> fingerprint.update(parent.readLink(name).getBytes(UTF_8));
        case DIRECTORY -> children(parent, name, relative);
        case OTHER -> {}
      }
      return stat.kind();
    }

    private void content(Folder parent, String name, long size) throws IOException {
      long hashed = Math.clamp(HASHED_BYTES - bytes, 0, size);
      bytes += size;
      if (hashed == 0) {
        return;
      }
      try (OpenFile file = parent.file(name)) {
        Content.of(file::read, 0, hashed).writeTo(fingerprint::update);
      } catch (DiskException e) {
        if (e.reason() != DiskException.Reason.FORBIDDEN) { // An unreadable file can still move.
          throw e;
        }
      }
    }

    private void children(Folder parent, String name, Path relative) throws IOException {
      try (Folder folder = parent.folder(name)) {
        for (Entry child :
            folder.list().stream().sorted(Comparator.comparing(Entry::name)).toList()) {
          Path below = relative.resolve(child.name());
          visitor.visit(below, child.kind());
          entry(folder, child.name(), below);
        }
      }
    }
  }
}
