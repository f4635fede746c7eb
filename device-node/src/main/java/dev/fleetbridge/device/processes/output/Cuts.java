package dev.fleetbridge.device.processes.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fleetbridge.device.search.matching.Utf8;

/** Where bytes can be cut without splitting a character or an escape sequence. */
final class Cuts {
  private static final int LONGEST_SEQUENCE = 32;
  private static final byte ESCAPE = 0x1b;

  private Cuts() {}

  /** How many leading bytes are the rest of a character that began before them. */
  static int strayStart(byte[] bytes) {
    int count = 0;
    while (count < Math.min(3, bytes.length) && Utf8.isContinuation(bytes[count])) {
      count++;
    }
    return count;
  }

  /** The length without a last character or escape sequence that has not all arrived. */
  static int wholeLength(byte[] bytes) {
    int length = bytes.length;
    for (int at = length - 1; at >= Math.max(0, length - LONGEST_SEQUENCE); at--) {
      int lead = Integer.numberOfLeadingZeros(~bytes[at] & 0xff) - 24;
      boolean unfinished =
          bytes[at] == ESCAPE
              ? new String(bytes, at + 1, length - at - 1, US_ASCII).matches("(\\[[0-?]*)?")
              : lead >= 2 && lead <= 4 && at + lead > length;
      if (unfinished) {
        return at;
      }
    }
    return length;
  }

  /** The length up to the end of the last line, unless that would lose most of them. */
  static int toLineEnd(byte[] bytes) {
    for (int at = bytes.length - 1; at >= bytes.length / 2; at--) {
      if (bytes[at] == '\n') {
        return at + 1;
      }
    }
    return wholeLength(bytes);
  }

  /** Where the first whole line starts, unless that would lose most of them. */
  static int toLineStart(byte[] bytes) {
    for (int at = 0; at < bytes.length / 2; at++) {
      if (bytes[at] == '\n') {
        return at + 1;
      }
    }
    return strayStart(bytes);
  }
}
