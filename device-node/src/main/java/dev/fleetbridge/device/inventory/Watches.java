package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the tree in step with the notices. Its lock is never held while a disk is read. */
final class Watches {
  private final Map<Integer, KnownFolder> folders = new HashMap<>();
  private final Notices notices = new Notices();
  private final int maxWatches;
  private final long maxEntries;
  private @Nullable Inotify inotify;
  private long entries;
  private long changes;

  Watches(@Nullable Inotify inotify, int maxWatches, long maxEntries) {
    this.inotify = inotify;
    this.maxWatches = maxWatches;
    this.maxEntries = maxEntries;
  }

  /** Applies every notice so far. Returns a count that moves whenever any name has changed. */
  synchronized long catchUp() {
    if (inotify != null) {
      inotify.drain(notices);
    }
    return changes;
  }

  /** Watches a folder that was opened at this version, and tells whether that worked. */
  synchronized boolean watch(KnownFolder folder, long version, Folder opened) {
    if (inotify == null || folder.version != version || !folder.canBeWatched()) {
      return false;
    }
    if (folder.watch == KnownFolder.UNWATCHED
        && folders.size() < maxWatches
        && entries < maxEntries) {
      int watch = inotify.watch(opened.descriptor());
      // A bind mount can show one folder at two paths, and only the first gets its notices.
      if (watch >= 0 && folders.putIfAbsent(watch, folder) == null) {
        folder.watch = watch;
        folder.listing.visible.forEach(entry -> entry.setMemo(null));
      }
    }
    return folder.watch != KnownFolder.UNWATCHED;
  }

  /** Keeps what was read of a watched folder, with whatever is known of entries that stayed. */
  synchronized Listing keep(
      KnownFolder folder, long version, List<Entry> visible, List<Entry> hidden, Trust trust) {
    Listing before = folder.listing;
    if (before.version >= version) {
      return before;
    }
    int growth = visible.size() + hidden.size() - before.size();
    if (folder.detached || entries + growth > maxEntries) {
      forget(folder);
      return passing(folder, visible, hidden);
    }
    entries += growth;
    folder.listing = new Listing(merge(folder, before.visible, visible), hidden, trust, version);
    return folder.listing;
  }

  /** A listing for one use. */
  static Listing passing(KnownFolder folder, List<Entry> visible, List<Entry> hidden) {
    var entries = new ArrayList<KnownEntry>(visible.size());
    visible.forEach(entry -> entries.add(know(folder, entry, true)));
    return new Listing(entries, hidden, Trust.NONE, -1);
  }

  /**
   * Has the folder and all below it watched and read anew. Summaries stay, as stamps guard them.
   */
  synchronized void forget(KnownFolder top) {
    changes++;
    eachFolder(top, this::unwatch);
  }

  synchronized String describe() {
    return inotify == null
        ? "no change notices here, so every search reads the disk"
        : "%d entries in %d watched folders (at most %d in %d)"
            .formatted(entries, folders.size(), maxEntries, maxWatches);
  }

  synchronized void close() {
    notices.anythingChanged();
    if (inotify != null) {
      inotify.close();
      inotify = null;
    }
  }

  /** Both lists are sorted by name. */
  private List<KnownEntry> merge(KnownFolder folder, List<KnownEntry> before, List<Entry> now) {
    var merged = new ArrayList<KnownEntry>(now.size());
    int old = 0;
    for (Entry entry : now) {
      KnownEntry same = null;
      while (old < before.size() && before.get(old).name().compareTo(entry.name()) <= 0) {
        KnownEntry known = before.get(old++);
        if (known.name().equals(entry.name()) && known.kind() == entry.kind()) {
          same = known;
        } else {
          detach(known);
        }
      }
      merged.add(same != null ? same : know(folder, entry, false));
    }
    before.subList(old, before.size()).forEach(this::detach);
    return merged;
  }

  private static KnownEntry know(KnownFolder parent, Entry entry, boolean detached) {
    KnownFolder inside =
        entry.kind() == Kind.DIRECTORY
            ? new KnownFolder(parent.path.resolve(entry.name()), parent, detached)
            : null;
    return new KnownEntry(entry.name(), entry.kind(), inside);
  }

  private void detach(KnownEntry gone) {
    eachFolder(
        gone.folder(),
        folder -> {
          unwatch(folder);
          folder.detached = true;
          entries -= folder.listing.size();
        });
  }

  private void unwatch(KnownFolder folder) {
    outdate(folder);
    if (inotify != null && folders.remove(folder.watch) != null) {
      inotify.unwatch(folder.watch);
    }
    folder.watch = KnownFolder.UNWATCHED;
  }

  private static void outdate(KnownFolder folder) {
    long next = folder.version + 1;
    folder.version = next;
  }

  private static void eachFolder(@Nullable KnownFolder top, Consumer<KnownFolder> action) {
    var pending = new ArrayDeque<KnownFolder>();
    for (KnownFolder folder = top; folder != null; folder = pending.poll()) {
      action.accept(folder);
      for (KnownEntry entry : folder.listing.visible) {
        if (entry.folder() != null) {
          pending.add(entry.folder());
        }
      }
    }
  }

  /** Runs within {@link #catchUp}. */
  private final class Notices implements Inotify.Listener {
    @Override
    public void entryChanged(int watch, String name) {
      KnownFolder folder = folders.get(watch);
      if (folder != null) {
        changes++;
        outdate(folder);
        KnownEntry entry = folder.listing.find(name);
        if (entry != null && entry.folder() != null) {
          forget(entry.folder());
        } else if (entry != null) {
          entry.setMemo(null);
        }
      }
    }

    @Override
    public void fileWritten(int watch, String name) {
      KnownFolder folder = folders.get(watch);
      KnownEntry entry = folder == null ? null : folder.listing.find(name);
      if (entry != null) {
        entry.setSummary(null);
        entry.setMemo(null);
      }
    }

    @Override
    public void folderChanged(int watch) {
      KnownFolder folder = folders.get(watch);
      if (folder != null) {
        forget(folder);
      }
    }

    @Override
    public void anythingChanged() {
      folders.values().stream()
          .filter(folder -> folder.parent == null)
          .toList()
          .forEach(Watches.this::forget);
    }
  }
}
