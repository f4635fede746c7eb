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

  GlobSet(List<String> globs) {
    for (String text : globs) {
      PathGlob glob = PathGlob.parse(text);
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

  private static boolean any(List<PathGlob> globs, Path folder, String foldedName) {
    for (PathGlob glob : globs) {
      if (glob.matches(folder, foldedName)) {
        return true;
      }
    }
    return false;
  }
}
