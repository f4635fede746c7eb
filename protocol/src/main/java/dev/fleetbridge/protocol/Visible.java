package dev.fleetbridge.protocol;

/** Makes text from a client or device safe to show to the owner in a terminal. */
public final class Visible {
  private Visible() {}

  /**
   * Escapes everything that could move the cursor, reorder the line or hide in it. The backslash is
   * escaped too, so that two different texts never look alike.
   */
  public static String escape(String text) {
    var shown = new StringBuilder();
    text.codePoints()
        .forEach(
            point ->
                shown.append(
                    switch (point) {
                      case '\\' -> "\\\\";
                      case '\n' -> "\\n";
                      case '\r' -> "\\r";
                      case '\t' -> "\\t";
                      default ->
                          isInvisible(point)
                              ? "\\u{%x}".formatted(point)
                              : Character.toString(point);
                    }));
    return shown.toString();
  }

  private static boolean isInvisible(int point) {
    return switch (Character.getType(point)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.UNASSIGNED ->
          true;
      case Character.SPACE_SEPARATOR -> point != ' ';
      default -> false;
    };
  }
}
