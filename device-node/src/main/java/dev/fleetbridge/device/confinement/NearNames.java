package dev.fleetbridge.device.confinement;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import java.util.List;

/** Explains a missing path by the name beside it that was probably meant. */
final class NearNames {
  private static final int MAX_COMPARED = 5000;

  private NearNames() {}

  static Problem notFound(Roots roots, Place place) {
    Place missing = place;
    while (!missing.isRoot()) {
      try (Folder folder = roots.open(missing.parent())) {
        return new Problem(
            ErrorCode.NOT_FOUND,
            missing.path() + " does not exist." + hint(roots, folder, missing.name()),
            "Check the path with list_directory or search_files.");
      } catch (DiskException higherUp) {
        missing = missing.parent();
      }
    }
    return new Problem(
        ErrorCode.NOT_FOUND,
        "The root " + missing.path() + " is missing.",
        "It is served again as soon as it is back, for example when its drive is plugged in.");
  }

  private static String hint(Roots roots, Folder folder, String wanted) throws DiskException {
    List<String> names =
        folder.list().stream()
            .map(Entry::name)
            .filter(name -> !name.equals(wanted) && !roots.hides(folder.path(), name))
            .toList();
    String folded = PathRules.fold(wanted).strip();
    for (String name : names) {
      if (PathRules.fold(name).strip().equals(folded)) {
        return " A name there looks the same: \"" + Spelling.escape(name) + "\" (JSON escapes).";
      }
    }
    return names.size() <= MAX_COMPARED ? Names.suggest(wanted, names) : "";
  }
}
