package dev.fleetbridge.device.repo.symbols;

import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.repo.sources.FileKinds;
import dev.fleetbridge.device.repo.sources.Shelf;
import dev.fleetbridge.protocol.tools.repo.RepoMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A folder of a map, and what has been chosen to show of it. */
final class Branch {
  /** A file, with the shelf that tells its folder. */
  record Leaf(Shelf shelf, KnownEntry entry) {}

  final Map<String, Branch> folders = new TreeMap<>();
  final Map<String, Branch> shownFolders = new TreeMap<>();
  final Map<String, List<String>> shownFiles = new TreeMap<>();
  private final List<Shelf> shelves = new ArrayList<>();

  /** How many files are in and below it. */
  int count;

  static Branch of(List<Shelf> shelves) {
    var top = new Branch();
    for (Shelf shelf : shelves) {
      Branch branch = top;
      branch.count += shelf.files().size();
      String prefix = shelf.prefix();
      for (int from = 0, end; (end = prefix.indexOf('/', from) + 1) > 0; from = end) {
        branch = branch.folders.computeIfAbsent(prefix.substring(from, end), _ -> new Branch());
        branch.count += shelf.files().size();
      }
      branch.shelves.add(shelf);
    }
    return top;
  }

  boolean holdsOnlyOneFolder() {
    return shelves.isEmpty() && folders.size() == 1;
  }

  /** Its own files: manifests and the like, then source, then the rest. */
  List<Leaf> leaves() {
    List<List<Leaf>> ranks = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Shelf shelf : shelves) {
      for (KnownEntry file : shelf.files()) {
        int rank =
            FileMemo.of(file).language() != null ? 1 : FileKinds.isImportant(file.name()) ? 0 : 2;
        ranks.get(rank).add(new Leaf(shelf, file));
      }
    }
    return ranks.stream().flatMap(List::stream).toList();
  }

  /**
   * Adds what was chosen, files first. A folder counts the files that no entry below it stands for.
   */
  void list(int level, List<RepoMap.Entry> entries) {
    shownFiles.forEach((name, symbols) -> entries.add(new RepoMap.Entry(level, name, 0, symbols)));
    shownFolders.forEach(
        (name, folder) -> {
          int below = folder.shownFolders.values().stream().mapToInt(each -> each.count).sum();
          entries.add(
              new RepoMap.Entry(
                  level, name, folder.count - below - folder.shownFiles.size(), List.of()));
          folder.list(level + 1, entries);
        });
  }
}
