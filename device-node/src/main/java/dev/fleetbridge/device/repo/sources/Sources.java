package dev.fleetbridge.device.repo.sources;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.KnownFolder;
import dev.fleetbridge.device.inventory.Selection;
import dev.fleetbridge.device.inventory.View;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Walks the inventory. It leaves out what a search does: ignored, dot and deny-listed entries. */
public record Sources(Roots roots, Inventory inventory) {
  /** Few enough that threads can share a large folder. */
  private static final int SHELF_FILES = 64;

  /**
   * The files under a path, in the order of a search.
   *
   * @param top the folder that their paths start from
   * @param unreadable how many folders could not be listed
   */
  public record Walk(Path top, List<Shelf> shelves, int unreadable) {}

  private record Step(View view, String prefix) {}

  /** Of a folder, or of one file. */
  public Walk walk(String path, boolean dotEntries) throws DiskException {
    Place place = roots.locate(path);
    if (!roots.existing(place).isFolder()) {
      roots.openFile(place).close(); // Refuses what is no regular file, or cannot be read.
      View folder = inventory.view(place.parent().path());
      return new Walk(
          folder.path(), List.of(new Shelf(folder, "", Selection.ofFile(place.name()).files())), 0);
    }
    var shelves = new ArrayList<Shelf>();
    int unreadable = 0;
    var pending = new ArrayDeque<>(List.of(new Step(inventory.view(place.path()), "")));
    while (!pending.isEmpty()) {
      Step step = pending.pop();
      Selection selection = step.view().select(false, dotEntries);
      List<KnownEntry> files = selection.files();
      for (int from = 0; from < files.size(); from += SHELF_FILES) {
        shelves.add(
            new Shelf(
                step.view(),
                step.prefix(),
                files.subList(from, Math.min(from + SHELF_FILES, files.size()))));
      }
      for (KnownFolder folder : selection.folders().reversed()) {
        try {
          pending.push(
              new Step(inventory.enter(step.view(), folder), step.prefix() + folder.name() + "/"));
        } catch (DiskException failure) {
          unreadable += Inventory.isGone(failure) ? 0 : 1;
        }
      }
    }
    return new Walk(place.path(), shelves, unreadable);
  }

  /** Hands over the text of each wanted file, and tells how many could not be read. */
  public int read(Shelf shelf, Predicate<String> wanted, BiConsumer<String, String> pathAndText) {
    List<KnownEntry> files =
        shelf.files().stream().filter(file -> wanted.test(file.name())).toList();
    int unreadable = 0;
    try (Folder folder = inventory.open(shelf.view())) {
      for (KnownEntry entry : files) {
        try (OpenFile file = folder.file(entry.name())) {
          pathAndText.accept(shelf.pathOf(entry), SourceText.of(file));
        } catch (IOException failure) {
          unreadable++;
        }
      }
    } catch (DiskException failure) {
      return files.size();
    }
    return unreadable;
  }

  /** The real path of a folder that a caller named. */
  public Path folder(String path) {
    try (Folder folder = roots.openFolder(path)) {
      return folder.path();
    }
  }

  /** The folder and those above it that the call may reach, nearest first. */
  public Stream<Path> upwardsFrom(Path folder) {
    List<Root> reachable = roots.reachable();
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .takeWhile(step -> reachable.stream().anyMatch(root -> step.startsWith(root.path())));
  }
}
