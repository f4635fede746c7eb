package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.confinement.Root;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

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
   * The folders that must not be renamed, outer ones first. Otherwise a command could move a
   * guarded file to a name that no rule matches, and put its own in the place.
   */
  Set<Path> pinned() {
    var pinned = new TreeSet<Path>();
    for (Path guarded :
        Stream.of(hidden.stream(), readOnly.stream(), roots.stream().map(Root::path))
            .flatMap(paths -> paths)
            .toList()) {
      Path folder = guarded.getParent();
      while (folder != null && isInWritableRoot(folder) && pinned.add(folder)) {
        folder = folder.getParent();
      }
    }
    roots.forEach(root -> pinned.remove(root.path()));
    return pinned;
  }
}
