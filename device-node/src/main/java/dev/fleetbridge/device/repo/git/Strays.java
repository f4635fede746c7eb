package dev.fleetbridge.device.repo.git;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.KnownFolder;
import dev.fleetbridge.device.inventory.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where a work tree can have untracked files: at the outermost names that the index does not know.
 * Git would open every folder to find them, and in the sandbox each opening waits for the broker.
 * Git still decides which of these names are ignored.
 */
final class Strays {
  /** Git compares each name with every entry of the index, so past this its own walk is faster. */
  private static final int MAX_NAMES = 64;

  private final Inventory inventory;
  private final Set<String> trackedFiles;
  private final Set<String> trackedFolders = new HashSet<>();
  private final List<String> found = new ArrayList<>();

  private Strays(Inventory inventory, List<String> tracked) {
    this.inventory = inventory;
    trackedFiles = new HashSet<>(tracked);
    for (String path : tracked) {
      int end = path.lastIndexOf('/');
      while (end > 0 && trackedFolders.add(path.substring(0, end))) {
        end = path.lastIndexOf('/', end - 1);
      }
    }
  }

  /** Their pathspecs, or empty if git must look everywhere. */
  static Optional<List<String>> in(GitProcess git, Inventory inventory) throws IOException {
    GitProcess.Output index = git.run("ls-files", "-z");
    if (index.cut()) {
      return Optional.empty();
    }
    var strays = new Strays(inventory, index.fields());
    try {
      strays.visit(inventory.view(git.repository().top()), "");
    } catch (DiskException unlisted) {
      return Optional.empty();
    }
    return strays.found.size() > MAX_NAMES
            || strays.found.stream().anyMatch(NameBytes.ODD_BYTE.asPredicate())
        ? Optional.empty()
        : Optional.of(
            strays.found.stream()
                .map(path -> git.repository().pathspec(git.repository().top().resolve(path)))
                .toList());
  }

  private void visit(View view, String prefix) throws DiskException {
    view.hiddenNames().forEach(name -> found.add(prefix + name));
    for (KnownEntry entry : view.select(true, true).entries()) {
      String path = prefix + entry.name();
      KnownFolder folder = entry.folder();
      if (folder != null && trackedFolders.contains(path)) {
        visit(inventory.enter(view, folder), path + "/");
      } else if (!entry.name().equals(".git") && (folder != null || !trackedFiles.contains(path))) {
        found.add(path);
      }
    }
  }
}
