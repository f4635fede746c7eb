package dev.fleetbridge.device.search.matching;

import java.util.Arrays;

/** Characters in UTF-8 bytes, for loops that cannot afford a String. */
public final class Utf8 {
  static final int REPLACEMENT = 0xfffd;

  private Utf8() {}

  /** Where the character at this index ends. A line feed must follow somewhere. */
  public static int end(byte[] text, int at) {
    int limit = at + Math.clamp(leadingOnes(text[at]), 1, 4);
    int end = at + 1;
    while (end < limit && isContinuation(text[end])) {
      end++;
    }
    return end;
  }

  public static int codePoint(byte[] text, int at, int end) {
    int length = leadingOnes(text[at]);
    if (length == 0) {
      return text[at];
    }
    int c = text[at] & (0x7f >> length);
    for (int i = at + 1; i < end; i++) {
      c = (c << 6) | (text[i] & 0x3f);
    }
    boolean whole = length == end - at && c >= 128 && c <= Character.MAX_CODE_POINT;
    return whole ? c : REPLACEMENT;
  }

  public static boolean isContinuation(byte b) {
    return (b & 0xc0) == 0x80;
  }

  /**
   * True if the text is made of characters of one to three bytes. Text in an older encoding
   * practically never is, so this is a quick proof that a file needs no decoding.
   */
  static boolean isPlainly(byte[] text, int to) {
    long owed = 0;
    long faults = 0;
    for (int at = Words.asciiEnd(text, 0, to); at < to && faults == 0; at += Long.BYTES) {
      long word =
          at + Long.BYTES <= to
              ? Words.read(text, at)
              : Words.read(Arrays.copyOf(Arrays.copyOfRange(text, at, to), Long.BYTES), 0);
      long high = word & Words.HIGH_BITS;
      long leads = high & (word << 1);
      long longLeads = leads & (word << 2);
      long overlong = leads & ~longLeads & Words.zeroBytes(word & (Words.ONES * 0x1e));
      faults = ((leads << 8) | (longLeads << 16) | owed) ^ (high & ~leads);
      faults |= overlong | (longLeads & (word << 3));
      owed = (leads >>> 56) | (longLeads >>> 48);
    }
    return (faults | owed) == 0;
  }

  /** One character for all its cases, the way {@code java.util.regex} compares them. */
  public static int fold(int codePoint) {
    return Character.toLowerCase(Character.toUpperCase(codePoint));
  }

  private static int leadingOnes(byte b) {
    return Integer.numberOfLeadingZeros((~b << 24) | 0x800000);
  }
}
