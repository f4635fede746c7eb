package dev.fleetbridge.policy.files;

import java.text.Normalizer;
import java.util.Locale;

/** A pattern for one file name, with {@code *} and {@code ?}. It matches folded names. */
record NameGlob(String pattern) {

  /**
   * The spelling under which names are compared. It is at least as coarse as any file system's: on
   * macOS, {@code .SSH}, {@code .ſsh} and a name with a zero-width joiner all open {@code .ssh}.
   */
  static String fold(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) >= 0x80) {
        var visible = new StringBuilder();
        Normalizer.normalize(name, Normalizer.Form.NFKC)
            .codePoints()
            .filter(letter -> Character.getType(letter) != Character.FORMAT)
            .forEach(visible::appendCodePoint);
        return visible.toString().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
      }
    }
    return name.toLowerCase(Locale.ROOT);
  }

  static boolean isWildcard(char letter) {
    return letter == '*' || letter == '?';
  }

  boolean isLiteral() {
    return pattern.indexOf('*') < 0 && pattern.indexOf('?') < 0;
  }

  boolean matches(String folded) {
    char last = pattern.charAt(pattern.length() - 1);
    if (!isWildcard(last) && folded.lastIndexOf(last) != folded.length() - 1) {
      return false;
    }
    int inPattern = 0;
    int inName = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (inName < folded.length()) {
      char wanted = inPattern < pattern.length() ? pattern.charAt(inPattern) : '/';
      if (wanted == '*') {
        afterStar = ++inPattern;
        starEnd = inName;
      } else if (wanted == '?' || wanted == folded.charAt(inName)) {
        inPattern++;
        inName = wanted == '?' ? folded.offsetByCodePoints(inName, 1) : inName + 1;
      } else if (afterStar >= 0) {
        inPattern = afterStar;
        inName = ++starEnd;
      } else {
        return false;
      }
    }
    while (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
      inPattern++;
    }
    return inPattern == pattern.length();
  }
}
