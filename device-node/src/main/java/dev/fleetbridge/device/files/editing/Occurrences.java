package dev.fleetbridge.device.files.editing;

import java.util.stream.IntStream;

/** Finds text by Knuth-Morris-Pratt, so that no text makes a search slower than linear. */
public final class Occurrences {
  private Occurrences() {}

  /** The starts of up to {@code most} occurrences that do not overlap. */
  static int[] anywhere(SavedText text, int[] wanted, int most) {
    return find(text, wanted, text.start(), most, false);
  }

  /** The starts of up to {@code most} occurrences that begin a line. They may overlap. */
  public static int[] atLineStarts(SavedText text, int[] wanted, int from, int most) {
    return find(text, wanted, from, most, true);
  }

  private static int[] find(SavedText text, int[] wanted, int from, int most, boolean lines) {
    int[] fallback = fallbacks(wanted);
    int[] recentStarts = new int[wanted.length];
    IntStream.Builder found = IntStream.builder();
    int count = 0;
    int matched = 0;
    int slot = 0;
    for (int at = from, end = text.end(); at < end && count < most; at = text.step(at, 1)) {
      int unit = text.unitAt(at);
      recentStarts[slot] = at;
      slot = slot + 1 == wanted.length ? 0 : slot + 1;
      while (matched > 0 && wanted[matched] != unit) {
        matched = fallback[matched - 1];
      }
      matched += wanted[matched] == unit ? 1 : 0;
      if (matched == wanted.length) {
        int start = recentStarts[slot];
        boolean counts = lines ? text.startsLine(start) : text.startsCharacter(start);
        if (counts) {
          found.add(start);
          count++;
        }
        matched = counts && !lines ? 0 : fallback[matched - 1];
      }
    }
    return found.build().toArray();
  }

  private static int[] fallbacks(int[] wanted) {
    int[] fallback = new int[wanted.length];
    int matched = 0;
    for (int i = 1; i < wanted.length; i++) {
      while (matched > 0 && wanted[matched] != wanted[i]) {
        matched = fallback[matched - 1];
      }
      matched += wanted[matched] == wanted[i] ? 1 : 0;
      fallback[i] = matched;
    }
    return fallback;
  }
}
