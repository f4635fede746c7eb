package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.inventory.GuardedPaths.Item;
import dev.fleetbridge.device.inventory.GuardedPaths.Level;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One collection of the {@link GuardedPaths}. It reads only the folders that are not known. */
final class GuardedWalk {
  private final Inventory inventory;
  private final Set<Item> hidden = new LinkedHashSet<>();
  private final Set<Item> runLater = new LinkedHashSet<>();
  private final Set<Path> unreadable = new LinkedHashSet<>();
  private boolean allWatched = true;

  GuardedWalk(Inventory inventory) {
    this.inventory = inventory;
  }

  void addRoot(KnownFolder root) {
    var plain = new ArrayDeque<KnownFolder>();
    var guarded = new ArrayDeque<KnownFolder>();
    if (PathRules.protects(root.path, true)) {
      runLater.add(new Item(root.path, Kind.DIRECTORY));
      guarded.add(root);
    } else {
      plain.add(root);
    }
    while (!plain.isEmpty()) {
      Level level = visit(plain.poll());
      runLater.addAll(level.runLater());
      plain.addAll(level.plain());
      guarded.addAll(level.guarded());
    }
    while (!guarded.isEmpty()) {
      Level level = visit(guarded.poll());
      guarded.addAll(level.plain());
      guarded.addAll(level.guarded());
    }
  }

  /** Whether a notice will come when the result changes. */
  boolean allWatched() {
    return allWatched;
  }

  GuardedPaths result() {
    return new GuardedPaths(List.copyOf(hidden), List.copyOf(runLater), List.copyOf(unreadable));
  }

  private Level visit(KnownFolder folder) {
    Listing listing = Listing.EMPTY;
    try {
      listing = inventory.list(folder);
    } catch (DiskException failure) {
      if (!Inventory.isGone(failure)) {
        unreadable.add(folder.path);
      }
    }
    allWatched &= listing.trust != Trust.NONE;
    Level level = Level.of(folder, listing);
    hidden.addAll(level.hidden());
    return level;
  }
}
