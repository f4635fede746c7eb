package dev.fleetbridge.device.search.matching;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the cases of a character differ in UTF-8. */
final class Cases {
  private static final byte ASCII_CASE_BIT = 0x20;
  private static final int LAST_CASED = 0x1ffff;

  private Cases() {}

  /**
   * For each of the character's bytes, the bits in which its other cases differ. Null if they also
   * differ in length, as ß and ẞ do. An ASCII letter stands only for its two ASCII cases.
   */
  static byte @Nullable [] differingBits(int codePoint) {
    if (codePoint < 128) {
      return new byte[] {Character.isLetter(codePoint) ? ASCII_CASE_BIT : 0};
    }
    byte[] own = bytesOf(codePoint);
    byte[] bits = new byte[own.length];
    for (int other : Table.BY_FOLDED.getOrDefault(Utf8.fold(codePoint), Set.of())) {
      byte[] theirs = bytesOf(other);
      if (theirs.length != own.length) {
        return null;
      }
      for (int i = 0; i < bits.length; i++) {
        bits[i] = (byte) (bits[i] | (own[i] ^ theirs[i]));
      }
    }
    return bits;
  }

  private static byte[] bytesOf(int codePoint) {
    return Character.toString(codePoint).getBytes(UTF_8);
  }

  /** Built when the first pattern outside ASCII comes. */
  private static final class Table {
    static final Map<Integer, Set<Integer>> BY_FOLDED = new HashMap<>();

    static {
      for (int c = 0; c <= LAST_CASED; c++) {
        // These medieval letter forms are longer, and would leave no Russian word a needle.
        boolean archaic = c >= 0x1c80 && c <= 0x1c88;
        if (Utf8.fold(c) != c && !archaic) {
          BY_FOLDED.computeIfAbsent(Utf8.fold(c), folded -> new HashSet<>(Set.of(folded))).add(c);
        }
      }
    }

    private Table() {}
  }
}
