package dev.fleetbridge.device.search.matching;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Scans bytes eight at a time. */
public final class Words {
  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final long NEWLINES = ONES * '\n';
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  /** The index of the first line feed in the range, or {@code to}. */
  public static int lineEnd(byte[] text, int from, int to) {
    int at = from;
    while (at <= to - 8 && zeroBytes(read(text, at) ^ NEWLINES) == 0) {
      at += 8;
    }
    while (at < to && text[at] != '\n') {
      at++;
    }
    return at;
  }

  /** Where the line that holds {@code inside} starts, but no earlier than {@code floor}. */
  public static int lineStart(byte[] text, int floor, int inside) {
    int at = inside;
    while (at > floor && text[at - 1] != '\n') {
      at--;
    }
    return at;
  }

  public static int countLines(byte[] text, int from, int to) {
    int count = 0;
    int at = from;
    for (; at < to - 7; at += 8) {
      count += Long.bitCount(zeroBytes(read(text, at) ^ NEWLINES));
    }
    for (; at < to; at++) {
      count += text[at] == '\n' ? 1 : 0;
    }
    return count;
  }

  /** The index of the first byte in the range that is not ASCII, or {@code to}. */
  static int asciiEnd(byte[] text, int from, int to) {
    int at = from;
    while (at < to - 15 && ((read(text, at) | read(text, at + 8)) & HIGH_BITS) == 0) {
      at += 16;
    }
    while (at < to && text[at] >= 0) {
      at++;
    }
    return at;
  }

  static long read(byte[] text, int at) {
    return (long) LONGS.get(text, at);
  }

  static int readInt(byte[] text, int at) {
    return (int) INTS.get(text, at);
  }

  /** Sets the high bit of exactly those bytes that are zero. */
  static long zeroBytes(long word) {
    return ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
  }
}
