package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.confinement.Root;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * All that one command may reach, by real paths. Of two paths, the deeper one decides.
 *
 * @param readable system folders and toolchains
 * @param links the names under which some of those are known, each with the real path
 * @param hidden what lies inside those folders or the roots and must not be read
 * @param readOnly what lies inside a writable root and must not be changed
 * @param home its lasting HOME
 * @param guardsProtected whether protected names are closed to it, also those that appear later
 */
record Layout(
    List<Path> readable,
    Map<Path, Path> links,
    List<Root> roots,
    List<Path> hidden,
    List<Path> readOnly,
    Path home,
    boolean guardsProtected,
    boolean network,
    boolean unixSockets) {

  boolean isInRoot(Path path) {
    for (Root root : roots) {
      if (path.startsWith(root.path())) {
        return true;
      }
    }
    return false;
  }

  boolean isInWritableRoot(Path path) {
    return roots.stream().anyMatch(root -> root.writable() && path.startsWith(root.path()));
  }

  /**
   * What must keep its name: the roots, what is guarded, and the folders above them. Otherwise a
   * command could move a guarded file to a path that no rule matches, and put its own in the place.
   */
  Set<Path> pinned() {
    var pinned = new TreeSet<Path>();
    for (List<Path> paths : List.of(hidden, readOnly, roots.stream().map(Root::path).toList())) {
      for (Path path : paths) {
        Path step = path;
        while (step != null && pinned.add(step)) {
          step = step.getParent();
        }
      }
    }
    return pinned;
  }
}
