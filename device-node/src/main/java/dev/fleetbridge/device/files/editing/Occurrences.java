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

  /** How much of the start of a text occurs at most, and where. */
  record Partial(int start, int length) {}

  static Partial longestStart(SavedText text, int[] wanted) {
    int[] fallback = fallbacks(wanted);
    int matched = 0;
    int best = 0;
    int bestEnd = text.start();
    for (int at = text.start(); at < text.end() && best < wanted.length; at = text.step(at, 1)) {
      matched = advance(wanted, fallback, matched, text.unitAt(at));
      if (matched > best) {
        best = matched;
        bestEnd = text.step(at, 1);
      }
    }
    return new Partial(text.step(bestEnd, -best), best);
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
      matched = advance(wanted, fallback, matched, unit);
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
      matched = advance(wanted, fallback, matched, wanted[i]);
      fallback[i] = matched;
    }
    return fallback;
  }

  /** How much is matched after one more unit. */
  private static int advance(int[] wanted, int[] fallback, int matched, int unit) {
    int kept = matched;
    while (kept > 0 && wanted[kept] != unit) {
      kept = fallback[kept - 1];
    }
    return wanted[kept] == unit ? kept + 1 : kept;
  }
}
