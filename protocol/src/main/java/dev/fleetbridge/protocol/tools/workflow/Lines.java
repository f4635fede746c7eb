package dev.fleetbridge.protocol.tools.workflow;

import java.util.List;

/** The bounds on a list of short texts, such as steps or file names. */
public final class Lines {
  private static final int MAX = 100;
  private static final int MAX_CHARS_IN_ALL = 8000;

  public static final String LIMIT =
      "holds at most " + MAX + " texts and " + MAX_CHARS_IN_ALL + " characters.";

  private Lines() {}

  /** For a record's constructor. */
  public static void check(String argument, List<String> lines) {
    if (lines.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(argument + " holds an empty text.");
    }
    if (!fit(lines)) {
      throw new IllegalArgumentException(argument + " " + LIMIT);
    }
  }

  public static boolean fit(List<String> lines) {
    return thatFit(lines).size() == lines.size();
  }

  /** As many from the start as the bounds allow. */
  public static List<String> thatFit(List<String> lines) {
    int count = 0;
    for (long chars = 0; count < Math.min(MAX, lines.size()); count++) {
      chars += lines.get(count).length();
      if (chars > MAX_CHARS_IN_ALL) {
        break;
      }
    }
    return lines.subList(0, count);
  }

  /** A line that names them, or nothing if there are none. */
  public static String labelled(String label, List<String> lines) {
    return lines.isEmpty() ? "" : "\n" + label + ": " + String.join("; ", lines);
  }
}
