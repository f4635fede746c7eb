package dev.fleetbridge.policy.files;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Globs arranged so that a name which matches none costs three lookups. */
final class GlobSet {
  private final Map<String, List<PathGlob>> byLastName = new HashMap<>();
  private final Map<Character, List<PathGlob>> byLastLetter = new HashMap<>();
  private final Map<Character, List<PathGlob>> byFirstLetter = new HashMap<>();
  private final List<PathGlob> openAtBothEnds = new ArrayList<>();
  private final List<PathGlob> beginnings = new ArrayList<>();

  GlobSet(List<String> globs) {
    for (String text : globs) {
      PathGlob glob = PathGlob.parse(text);
      for (int count = 1; count < glob.names().size(); count++) {
        beginnings.add(new PathGlob(glob.names().subList(0, count), glob.anchored()));
      }
      listFor(glob.names().getLast()).add(glob);
    }
  }

  private List<PathGlob> listFor(NameGlob name) {
    String pattern = name.pattern();
    if (name.isLiteral()) {
      return byLastName.computeIfAbsent(pattern, _ -> new ArrayList<>());
    }
    char last = pattern.charAt(pattern.length() - 1);
    if (!NameGlob.isWildcard(last)) {
      return byLastLetter.computeIfAbsent(last, _ -> new ArrayList<>());
    }
    return NameGlob.isWildcard(pattern.charAt(0))
        ? openAtBothEnds
        : byFirstLetter.computeIfAbsent(pattern.charAt(0), _ -> new ArrayList<>());
  }

  boolean matches(Path folder, String foldedName) {
    int last = foldedName.length() - 1;
    return any(byLastName.get(foldedName), folder, foldedName)
        || any(openAtBothEnds, folder, foldedName)
        || (last >= 0
            && (any(byLastLetter.get(foldedName.charAt(last)), folder, foldedName)
                || any(byFirstLetter.get(foldedName.charAt(0)), folder, foldedName)));
  }

  /** Whether a folder matches the first names of a glob that has more. */
  boolean leadsThrough(Path folder) {
    Path above = folder.getParent();
    return above != null
        && any(beginnings, above, NameGlob.fold(String.valueOf(folder.getFileName())));
  }

  private static boolean any(@Nullable List<PathGlob> globs, Path folder, String foldedName) {
    if (globs == null) {
      return false;
    }
    for (PathGlob glob : globs) {
      if (glob.matches(folder, foldedName)) {
        return true;
      }
    }
    return false;
  }
}
