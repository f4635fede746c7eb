package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.ignore.IgnoreFiles;
import dev.fleetbridge.device.ignore.IgnoreRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/**
 * The way into the tree. A folder is read and watched when it is first wanted. Any thread may use
 * it, and every method but {@link #describe} may block on the disk.
 */
public final class Inventory implements AutoCloseable {
  /** Roughly what a name costs in memory, with its share of its folder. */
  private static final int ENTRY_BYTES = 200;

  private static final ThreadLocal<Stamps> STAMPS = ThreadLocal.withInitial(Stamps::new);

  private final Roots roots;
  private final Disk disk;
  private final Watches watches;

  /** Roots inside another root are part of that one's tree. */
  private final Map<Path, KnownFolder> tops = new ConcurrentHashMap<>();

  private final Map<Path, Long> identities = new ConcurrentHashMap<>();
  private final Set<Path> rootPaths;
  private volatile @Nullable Remembered guarded;

  private record Remembered(long changes, List<Root> roots, GuardedPaths paths) {}

  /** Makes the device's one inventory, which is closed when the device stops. */
  public static Inventory start(ActorContext<Void> guardian, DeviceSettings settings, Roots roots) {
    long fits = Runtime.getRuntime().maxMemory() / 4 / ENTRY_BYTES;
    long maxEntries = Math.min(settings.policy().search().maxKnownEntries(), fits);
    var inventory = new Inventory(roots, Disk.best(), Inotify.fairShareOfWatches(), maxEntries);
    Behavior<Void> owner =
        Behaviors.receiveSignal(
            (_, signal) -> {
              if (signal instanceof PostStop) {
                inventory.close();
              }
              return Behaviors.same();
            });
    guardian.spawn(owner, "inventory");
    return inventory;
  }

  Inventory(Roots roots, Disk disk, int maxWatches, long maxEntries) {
    this.roots = roots;
    this.disk = disk;
    watches = new Watches(disk == Disk.LINUX ? Inotify.open() : null, maxWatches, maxEntries);
    rootPaths =
        Stream.concat(roots.all().stream(), roots.missing().stream())
            .map(Root::path)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Takes in every change so far, and returns the folder at a path that {@link Roots} allowed. */
  public View view(Path realPath) throws DiskException {
    watches.catchUp();
    KnownFolder top = topOf(realPath);
    try {
      View view = enter(null, top);
      for (int i = top.path.getNameCount(); i < realPath.getNameCount(); i++) {
        view = enter(view, step(view.folder(), realPath.getName(i).toString()));
      }
      return view;
    } catch (DiskException maybeOnlyAbove) {
      return enter(null, new KnownFolder(realPath, null, true));
    }
  }

  /**
   * The view of a subfolder. Ignore files are read every time: there are few of them, and a notice
   * would miss a write through a hard link.
   */
  public View enter(@Nullable View above, KnownFolder folder) throws DiskException {
    Listing listing = list(folder);
    View known = folder.view;
    if (known != null && known.holds(above, listing)) {
      return known;
    }
    IgnoreRules.Sources sources = sourcesOf(folder, listing);
    if (known != null && known.holds(above, listing, sources)) {
      return known;
    }
    var view = new View(folder, above, isRoot(folder.path), listing, sources);
    // An unwatched view never holds again, and would keep all that was read below it in memory.
    folder.view = listing.trust == Trust.NONE ? null : view;
    return view;
  }

  /** Opens a folder of the tree. It fails if any part of the path has become a link. */
  public Folder open(View view) throws DiskException {
    return disk.open(view.path());
  }

  public boolean isRoot(Path path) {
    return rootPaths.contains(path);
  }

  /** Every hidden and protected path that exists now, also in ignored and dot folders. */
  public GuardedPaths guarded() {
    List<Root> present = roots.all();
    present.forEach(root -> topOf(root.path()));
    long changes = watches.catchUp();
    Remembered known = guarded;
    if (known != null && known.changes() == changes && known.roots().equals(present)) {
      return known.paths();
    }
    var walk = new GuardedWalk(this);
    present.forEach(root -> walk.addRoot(folderAt(root.path())));
    GuardedPaths paths = walk.result();
    guarded = walk.allWatched() ? new Remembered(changes, present, paths) : null;
    return paths;
  }

  public String describe() {
    return watches.describe();
  }

  /** Whether the failure only says that the entry went away or was replaced meanwhile. */
  public static boolean isGone(DiskException failure) {
    return switch (failure.reason()) {
      case MISSING, LINK, NOT_A_FOLDER, IS_A_FOLDER, SPECIAL -> true;
      default -> false;
    };
  }

  @Override
  public void close() {
    watches.close();
  }

  /** The watch comes before the reading, so that no change falls between the two. */
  Listing list(KnownFolder folder) throws DiskException {
    long version = folder.version;
    Listing known = folder.listing;
    if (known.version == version) {
      return known;
    }
    folder.wasListed = true;
    boolean watchable = disk == Disk.LINUX && folder.canBeWatched();
    try (Folder opened = disk.open(folder.path)) {
      Trust trust = watchable ? Trust.of(opened) : Trust.NONE;
      boolean watched = trust != Trust.NONE && watches.watch(folder, version, opened);
      if (watched && folder.parent == null) {
        identities.put(folder.path, STAMPS.get().identity(opened));
      }
      var visible = new ArrayList<Entry>();
      var hidden = new ArrayList<Entry>();
      for (Entry entry : opened.list()) {
        (roots.hides(folder.path, entry.name()) ? hidden : visible).add(entry);
      }
      visible.sort((one, other) -> one.name().compareTo(other.name()));
      return watched
          ? watches.keep(folder, version, visible, hidden, trust)
          : Watches.passing(folder, visible, hidden);
    }
  }

  /** No notice comes when a folder above a root is renamed, so the root is looked at each time. */
  private KnownFolder topOf(Path realPath) {
    Path outermost =
        rootPaths.stream()
            .filter(realPath::startsWith)
            .min(Comparator.comparingInt(Path::getNameCount))
            .orElseThrow();
    KnownFolder top = tops.computeIfAbsent(outermost, path -> new KnownFolder(path, null, false));
    if (top.watch != KnownFolder.UNWATCHED
        && !Objects.equals(identities.get(outermost), STAMPS.get().identity(outermost))) {
      watches.forget(top);
    }
    return top;
  }

  private KnownFolder folderAt(Path realPath) {
    KnownFolder folder = topOf(realPath);
    for (int i = folder.path.getNameCount(); i < realPath.getNameCount(); i++) {
      folder = step(folder, realPath.getName(i).toString());
    }
    return folder;
  }

  /** The way to a root can lead through a folder that is hidden or cannot be listed. */
  private KnownFolder step(KnownFolder parent, String name) {
    KnownEntry entry;
    try {
      entry = list(parent).find(name);
    } catch (DiskException unlisted) {
      entry = null;
    }
    KnownFolder known = entry == null ? null : entry.folder();
    return known != null ? known : new KnownFolder(parent.path.resolve(name), parent, true);
  }

  private IgnoreRules.Sources sourcesOf(KnownFolder folder, Listing listing) throws DiskException {
    if (!View.hasIgnoreFiles(listing)) {
      return IgnoreRules.Sources.NONE;
    }
    try (Folder opened = disk.open(folder.path)) {
      boolean hasGitignore = listing.find(IgnoreFiles.GITIGNORE) != null;
      return IgnoreFiles.read(opened, hasGitignore, listing.find(IgnoreFiles.GIT) != null);
    }
  }
}
