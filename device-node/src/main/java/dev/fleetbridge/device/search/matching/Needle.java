package dev.fleetbridge.device.search.matching;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.jspecify.annotations.Nullable;

/** Something to look for in raw bytes, far faster than any pattern can be matched. */
sealed interface Needle {
  /** The first index in the range where it may start, or {@code to}. */
  int find(byte[] text, int from, int to);

  /** A rough guess at the share of positions where it is found. */
  double frequency();

  /** The best needle that any line with this text holds, or null if the text is empty. */
  static @Nullable Needle within(String text) {
    Needle best = null;
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at < text.length() && text.charAt(at) < 128) {
        continue;
      }
      best = at > start ? rarer(best, new Ascii(text.substring(start, at))) : best;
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

  /** ASCII text in any case. It looks for the two rarest characters together, then for the rest. */
  final class Ascii implements Needle {
    /** Checking a longer text at each position would make the worst case quadratic. */
    private static final int MAX_LENGTH = 32;

    private static final int CASE_BIT = 0x20;
    private static final long CASE_BITS = Words.ONES * CASE_BIT;

    /** The characters of code and prose, the commonest first. */
    private static final String BY_FREQUENCY = " *etanriosclpdmu.hf/g,()b0yv_;=w\"1x-k{}2:<>'j";

    private final byte[] folded;
    private final int first;
    private final int second;

    Ascii(String text) {
      folded = text.substring(0, Math.min(text.length(), MAX_LENGTH)).getBytes(US_ASCII);
      for (int i = 0; i < folded.length; i++) {
        folded[i] = (byte) (folded[i] | CASE_BIT);
      }
      first = rarest(-1);
      second = folded.length == 1 ? first : rarest(first);
    }

    @Override
    public int find(byte[] text, int from, int to) {
      int end = to - folded.length + 1;
      for (int at = from; at < end; ) {
        at = skip(text, at, end);
        for (int stop = Math.min(end, at + 16); at < stop; at++) {
          if ((text[at + first] | CASE_BIT) == folded[first] && isAt(text, at)) {
            return at;
          }
        }
      }
      return to;
    }

    /** Passes over stretches of 16 positions at which the two rare characters do not both fit. */
    private int skip(byte[] text, int from, int end) {
      long one = Words.ONES * folded[first];
      long other = Words.ONES * folded[second];
      int at = from;
      for (; at < end - 15; at += 16) {
        long low = (Words.read(text, at + first) ^ one) | (Words.read(text, at + second) ^ other);
        long high =
            (Words.read(text, at + first + 8) ^ one) | (Words.read(text, at + second + 8) ^ other);
        low &= ~CASE_BITS;
        high &= ~CASE_BITS;
        if (((((low - Words.ONES) & ~low) | ((high - Words.ONES) & ~high)) & Words.HIGH_BITS)
            != 0) {
          break;
        }
      }
      return at;
    }

    private boolean isAt(byte[] text, int at) {
      for (int i = 0; i < folded.length; i++) {
        if ((text[at + i] | CASE_BIT) != folded[i]) {
          return false;
        }
      }
      return true;
    }

    @Override
    public double frequency() {
      double share = 1;
      for (byte c : folded) {
        share *= 2 * frequencyOf(c); // Neighbouring characters are not independent.
      }
      return share;
    }

    /** A neighbour of the first choice tends to occur with it, so it counts as commoner. */
    private int rarest(int taken) {
      int best = 0;
      double lowest = Double.MAX_VALUE;
      for (int i = 0; i < folded.length; i++) {
        double share = frequencyOf(folded[i]) * (taken >= 0 && Math.abs(i - taken) == 1 ? 4 : 1);
        if (i != taken && share < lowest) {
          best = i;
          lowest = share;
        }
      }
      return best;
    }

    private static double frequencyOf(byte c) {
      int rank = BY_FREQUENCY.indexOf(c);
      return rank < 0 ? 0.001 : 0.3 / (1 + rank + rank * rank / 10.0);
    }
  }
}
