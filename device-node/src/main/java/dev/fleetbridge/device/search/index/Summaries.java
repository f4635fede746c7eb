package dev.fleetbridge.device.search.index;

/**
 * The layout of what is noted about a file: its stamp, then a Bloom filter of its grams. It is a
 * bare array because there is one for every file. A binary file has no filter.
 */
final class Summaries {
  /** For a file that got no share of the memory, so that searches do not ask for it again. */
  static final long[] DECLINED = new long[0];

  private static final int ARRAY_HEADER_BYTES = 16;

  /** Longer texts repeat themselves more, which leaves room to set two bits for each gram. */
  private static final int ROOMY_WORDS = 48;

  private static final int PROBES_AT_ONCE = 4;

  private Summaries() {}

  static long[] ofBinary(long stamp) {
    return new long[] {stamp};
  }

  static long[] of(long stamp, Grams grams, int words) {
    long[] summary = new long[1 + words];
    summary[0] = stamp;
    for (int i = 0; i < grams.count(); i++) {
      set(summary, grams.get(i));
      if (isRoomy(summary)) {
        set(summary, twinOf(grams.get(i)));
      }
    }
    return summary;
  }

  static boolean isUsable(long[] summary) {
    return summary.length > 0;
  }

  static boolean isBinary(long[] summary) {
    return summary.length == 1;
  }

  static long stampOf(long[] summary) {
    return summary[0];
  }

  /** Bits are tested a few at a time, so that the processor waits for their memory only once. */
  static boolean mayHoldAll(long[] summary, int[] grams) {
    long held = 1;
    for (int i = 0; i < grams.length && (i % PROBES_AT_ONCE != 0 || held != 0); i++) {
      held &= bit(summary, grams[i]);
    }
    for (int i = 0; i < grams.length && held != 0 && isRoomy(summary); i++) {
      held &= bit(summary, twinOf(grams[i]));
    }
    return held != 0;
  }

  /** The memory that a summary with a filter of this many words takes. */
  static long bytesFor(long words) {
    return ARRAY_HEADER_BYTES + Long.BYTES * (1 + words);
  }

  private static boolean isRoomy(long[] summary) {
    return summary.length > ROOMY_WORDS;
  }

  private static int twinOf(int gram) {
    return (gram * 0x9e3779b9) >>> (Integer.SIZE - Grams.BITS);
  }

  private static void set(long[] summary, int gram) {
    int bit = bitOf(summary, gram);
    summary[1 + (bit >>> 6)] |= 1L << bit;
  }

  private static long bit(long[] summary, int gram) {
    int bit = bitOf(summary, gram);
    return (summary[1 + (bit >>> 6)] >>> bit) & 1;
  }

  private static int bitOf(long[] summary, int gram) {
    return (int) (((long) gram * (summary.length - 1) * Long.SIZE) >>> Grams.BITS);
  }
}
