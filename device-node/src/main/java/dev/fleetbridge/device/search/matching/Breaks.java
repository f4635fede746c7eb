package dev.fleetbridge.device.search.matching;

import java.util.function.IntPredicate;

/**
 * The ASCII characters that no match of a pattern holds. A match lies between two of them, so the
 * engine need not read the whole of a line, which in generated files is megabytes long.
 */
final class Breaks {
  private final boolean[] isBreak = new boolean[256];
  private final boolean onlyLineFeeds;

  /** A carriage return is never one, because it is read together with the byte after it. */
  Breaks(IntPredicate canBeInMatch) {
    boolean any = false;
    for (int c = 0; c < 128; c++) {
      isBreak[c] = c != '\r' && c != '\n' && !canBeInMatch.test(c);
      any |= isBreak[c];
    }
    isBreak['\n'] = true;
    onlyLineFeeds = !any;
  }

  /**
   * The start of the line, or the last break before the index, which tells the engine about a
   * word's edge.
   */
  int before(byte[] text, int floor, int index) {
    int at = index;
    while (at > floor && !isBreak[text[at - 1] & 0xff]) {
      at--;
    }
    return at > floor && text[at - 1] != '\n' ? at - 1 : at;
  }

  /** The index after the next break. The text ends in a line feed. */
  int after(byte[] text, int index, int end) {
    int at = onlyLineFeeds ? Words.lineEnd(text, index, end) : index;
    while (!isBreak[text[at] & 0xff]) {
      at++;
    }
    return at + 1;
  }
}
