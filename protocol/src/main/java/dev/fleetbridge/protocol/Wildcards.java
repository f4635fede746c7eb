package dev.fleetbridge.protocol;

import java.util.List;

/** Patterns that are fixed pieces of text with anything in between. */
public final class Wildcards {
  private Wildcards() {}

  /**
   * Whether the text starts with the first piece, ends with the last, and has the rest in order.
   */
  public static boolean match(List<String> pieces, String text) {
    if (pieces.size() == 1) {
      return text.equals(pieces.getFirst());
    }
    if (!text.startsWith(pieces.getFirst())) {
      return false;
    }
    int from = pieces.getFirst().length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      int at = text.indexOf(piece, from);
      if (at < 0) {
        return false;
      }
      from = at + piece.length();
    }
    return text.length() - pieces.getLast().length() >= from && text.endsWith(pieces.getLast());
  }
}
