package dev.fleetbridge.policy.files;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Globs arranged so that a name which matches none costs one lookup and a few comparisons. */
final class GlobSet {
  private final Map<String, List<PathGlob>> byLastName = new HashMap<>();
  private final List<PathGlob> withWildcards = new ArrayList<>();
  private final List<PathGlob> beginnings = new ArrayList<>();

  GlobSet(List<String> globs) {
    for (String text : globs) {
      PathGlob glob = PathGlob.parse(text);
      for (int count = 1; count < glob.names().size(); count++) {
        beginnings.add(new PathGlob(glob.names().subList(0, count), glob.anchored()));
      }
      NameGlob last = glob.names().getLast();
      if (last.isLiteral()) {
        byLastName.computeIfAbsent(last.pattern(), _ -> new ArrayList<>()).add(glob);
      } else {
        withWildcards.add(glob);
      }
    }
  }

  boolean matches(Path folder, String foldedName) {
    List<PathGlob> named = byLastName.get(foldedName);
    return (named != null && any(named, folder, foldedName))
        || any(withWildcards, folder, foldedName);
  }

  /** Whether a folder matches the first names of a glob that has more. */
  boolean leadsThrough(Path folder) {
    Path above = folder.getParent();
    return above != null
        && any(beginnings, above, NameGlob.fold(String.valueOf(folder.getFileName())));
  }

  private static boolean any(List<PathGlob> globs, Path folder, String foldedName) {
    for (PathGlob glob : globs) {
      if (glob.matches(folder, foldedName)) {
        return true;
      }
    }
    return false;
  }
}
