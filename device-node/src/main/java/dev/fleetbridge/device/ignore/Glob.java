package dev.fleetbridge.device.ignore;

import java.util.ArrayList;
import java.util.List;

/**
 * A glob as .gitignore has them. Without a slash it matches a name at any depth. With one it
 * matches the whole path, and {@code **} stands for any number of folders.
 */
public final class Glob {
  private static final NameGlob ANY_FOLDERS = new NameGlob("**", false);

  private final List<NameGlob> folders = new ArrayList<>();
  private final NameGlob name;

  /**
   * @throws IllegalArgumentException with the reason, if the glob is malformed
   */
  public Glob(String glob, boolean anyCase) {
    List<String> parts = List.of((glob.startsWith("/") ? glob.substring(1) : glob).split("/", -1));
    for (String part : parts.subList(0, parts.size() - 1)) {
      folders.add(isAnyFolders(part) ? ANY_FOLDERS : new NameGlob(part, anyCase));
    }
    if (!glob.contains("/") || isAnyFolders(parts.getLast())) {
      folders.add(ANY_FOLDERS);
    }
    name = new NameGlob(parts.getLast(), anyCase);
  }

  /** One bit for each pair of neighbouring ASCII characters in a name, whatever their case. */
  public static long signatureOf(String name) {
    long signature = 0;
    for (int i = 1; i < name.length(); i++) {
      signature |= NameGlob.bitOf(name.charAt(i - 1), name.charAt(i));
    }
    return signature;
  }

  /** The bits that the signature of every matching name has. */
  public long signature() {
    return name.signature();
  }

  /** Whether the entry matches, when the glob starts below the first {@code from} folders. */
  public boolean matches(List<String> folder, int from, String entry) {
    return name.matches(entry) && matchesFolder(folder, from);
  }

  private boolean matchesFolder(List<String> folder, int from) {
    int part = 0;
    int afterAny = -1;
    int anyEnd = 0;
    for (int at = from; at < folder.size(); ) {
      if (standsForAnyFolders(part)) {
        afterAny = ++part;
        anyEnd = at;
      } else if (part < folders.size() && folders.get(part).matches(folder.get(at))) {
        part++;
        at++;
      } else if (afterAny < 0) {
        return false;
      } else {
        part = afterAny;
        at = ++anyEnd;
      }
    }
    while (standsForAnyFolders(part)) {
      part++;
    }
    return part == folders.size();
  }

  private boolean standsForAnyFolders(int part) {
    return part < folders.size() && folders.get(part).equals(ANY_FOLDERS);
  }

  private static boolean isAnyFolders(String part) {
    return part.length() > 1 && part.chars().allMatch(c -> c == '*');
  }
}
