package dev.fleetbridge.device.search.index;

import dev.fleetbridge.device.search.matching.Utf8;
import java.util.Arrays;

/** Collects the distinct runs of four characters in a text, without regard to case. One thread. */
final class Grams {
  /** A gram is a hash of this many bits. */
  static final int BITS = 22;

  private static final int LENGTH = 4;
  private static final byte[] ASCII = new byte[128];

  static {
    for (int c = 0; c < ASCII.length; c++) {
      ASCII[c] = symbolOf(c);
    }
  }

  private final long[] seen = new long[1 << (BITS - 6)];
  private int[] grams = new int[4096];
  private int count;

  /** The grams that every text with this one in it has. */
  static int[] of(String text) {
    int[] characters = text.codePoints().toArray();
    int[] grams = new int[Math.max(0, characters.length - LENGTH + 1)];
    int window = 0;
    for (int i = 0; i < characters.length; i++) {
      window = (window << 8) | (symbolOf(characters[i]) & 0xff);
      if (i >= LENGTH - 1) {
        grams[i - LENGTH + 1] = hash(window);
      }
    }
    return grams;
  }

  /** Adds whole lines of UTF-8. No gram spans two of them. */
  void add(byte[] text, int from, int to) {
    int window = 0;
    int run = 0;
    for (int at = from; at < to; ) {
      byte first = text[at];
      int end = first >= 0 ? at + 1 : Utf8.end(text, at);
      byte symbol = first >= 0 ? ASCII[first] : symbolOf(Utf8.codePoint(text, at, end));
      window = (window << 8) | (symbol & 0xff);
      run = first == '\n' ? 0 : run + 1;
      if (run >= LENGTH) {
        note(hash(window));
      }
      at = end;
    }
  }

  int count() {
    return count;
  }

  int get(int index) {
    return grams[index];
  }

  void clear() {
    for (int i = 0; i < count; i++) {
      seen[grams[i] >>> 6] = 0;
    }
    count = 0;
  }

  private void note(int gram) {
    if ((seen[gram >>> 6] & (1L << gram)) == 0) {
      seen[gram >>> 6] |= 1L << gram;
      if (count == grams.length) {
        grams = Arrays.copyOf(grams, 2 * count);
      }
      grams[count++] = gram;
    }
  }

  private static byte symbolOf(int codePoint) {
    int folded = Utf8.fold(codePoint);
    return (byte) (folded < 128 ? folded : 0x80 | (folded ^ (folded >>> 7)));
  }

  private static int hash(int window) {
    return (int) ((window * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - BITS));
  }
}
