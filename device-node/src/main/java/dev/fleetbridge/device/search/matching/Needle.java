package dev.fleetbridge.device.search.matching;

import org.jspecify.annotations.Nullable;

/** Something to look for in raw bytes, far faster than any pattern can be matched. */
sealed interface Needle permits Needle.NotAscii, TextNeedle, KeywordsNeedle {
  /** The first index in the range where it may start, or {@code to}. */
  int find(byte[] text, int from, int to);

  /** A rough guess at the share of positions where it is found. */
  double frequency();

  /** What looking for it costs, compared with looking for one text. */
  default double passes() {
    return 1;
  }

  /** The best needle that any line with this text holds, or null if the text is empty. */
  static @Nullable Needle within(String text) {
    Needle best = null;
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at < text.length() && text.charAt(at) < 128) {
        continue;
      }
      best = at > start ? rarer(best, new TextNeedle(text.substring(start, at))) : best;
      best = at < text.length() ? rarer(best, new NotAscii()) : best;
      start = at + 1;
    }
    return best;
  }

  private static Needle rarer(@Nullable Needle one, Needle other) {
    return one != null && one.frequency() <= other.frequency() ? one : other;
  }

  /** Any byte outside ASCII, which holds whatever a character's case and encoding. */
  record NotAscii() implements Needle {
    @Override
    public int find(byte[] text, int from, int to) {
      return Words.asciiEnd(text, from, to);
    }

    @Override
    public double frequency() {
      return 1e-4;
    }
  }
}
