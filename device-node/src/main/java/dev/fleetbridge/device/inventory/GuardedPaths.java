package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a sandbox must keep from a command, anywhere under the roots. Nothing is listed below a
 * hidden folder, and nothing protected below a protected one.
 *
 * @param hidden what no tool may see
 * @param runLater what is protected, and changes only with approval
 * @param unreadable folders that could not be listed, so that they may hold either
 */
public record GuardedPaths(List<Item> hidden, List<Item> runLater, List<Path> unreadable) {

  /** A path that exists. A link is listed as itself. */
  public record Item(Path path, Kind kind) {}

  /** One folder's share, and its subfolders by whether they are protected. */
  record Level(
      List<Item> hidden, List<Item> runLater, List<KnownFolder> plain, List<KnownFolder> guarded) {

    static Level of(KnownFolder folder, Listing listing) {
      Level known = listing.guarded;
      if (known != null) {
        return known;
      }
      var level =
          new Level(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      listing.hidden.forEach(
          entry -> level.hidden.add(new Item(folder.path.resolve(entry.name()), entry.kind())));
      for (KnownEntry entry : listing.visible) {
        boolean runsLater = PathRules.protects(folder.path, entry.name(), entry.folder() != null);
        if (runsLater) {
          level.runLater.add(new Item(folder.path.resolve(entry.name()), entry.kind()));
        }
        if (entry.folder() != null) {
          (runsLater ? level.guarded : level.plain).add(entry.folder());
        }
      }
      listing.guarded = level;
      return level;
    }
  }
}
