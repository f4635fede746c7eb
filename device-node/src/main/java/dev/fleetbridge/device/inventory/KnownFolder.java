package dev.fleetbridge.device.inventory;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path in the tree of folders. Only {@link Watches} changes its place there, under its lock. */
public final class KnownFolder {
  static final int UNWATCHED = -1;

  final Path path;
  private final String name;

  /** Null at the top of a tree. */
  final @Nullable KnownFolder parent;

  /** Counts the notices about it, so that a listing can tell whether it still holds. */
  volatile long version;

  volatile Listing listing = Listing.EMPTY;
  volatile @Nullable View view;
  volatile int watch = UNWATCHED;

  /** Whether it is outside the tree, so that no notice would ever reach it. */
  volatile boolean detached;

  /** Whether it has been read, with or without a watch. */
  volatile boolean wasListed;

  KnownFolder(Path path, @Nullable KnownFolder parent, boolean detached) {
    this.path = path;
    name = String.valueOf(path.getFileName());
    this.parent = parent;
    this.detached = detached;
  }

  public Path path() {
    return path;
  }

  public String name() {
    return name;
  }

  /** Its entries when it was last read under a watch. They may be out of date. */
  public List<KnownEntry> rememberedEntries() {
    return listing.visible;
  }

  /** Whether its entries are known without reading the disk. */
  public boolean isCurrent() {
    return listing.version == version;
  }

  /** Whether it is in the tree and nobody has looked inside yet. */
  public boolean isUnseen() {
    return !wasListed && !detached;
  }

  /** The same folder for one use, so that nothing in or below it is watched or remembered. */
  public KnownFolder passing() {
    return new KnownFolder(path, parent, true);
  }

  /** Only a watched parent tells when another folder takes this one's name. */
  boolean canBeWatched() {
    return !detached && (parent == null || parent.watch != UNWATCHED);
  }
}
