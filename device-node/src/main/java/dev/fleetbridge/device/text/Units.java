package dev.fleetbridge.device.text;

import java.nio.ByteBuffer;

/** Bytes seen as code units, so that lines are found in any encoding without decoding. */
public final class Units {
  private static final long FEEDS = 0x0101010101010101L;
  private static final long LOW_SEVEN_BITS = 0x7F7F7F7F7F7F7F7FL;

  private final ByteBuffer bytes;
  private final int width;

  Units(ByteBuffer bytes, int width) {
    this.bytes = bytes;
    this.width = width;
  }

  public int width() {
    return width;
  }

  /** The index after the last whole unit. */
  public int end() {
    return bytes.limit() - bytes.limit() % width;
  }

  /** The unit that starts at this byte index. */
  public int at(int index) {
    return switch (width) {
      case 1 -> Byte.toUnsignedInt(bytes.get(index));
      case 2 -> bytes.getChar(index);
      default -> bytes.getInt(index);
    };
  }

  /** The index of the first such unit from an index on, or -1. */
  public int indexOf(char unit, int from) {
    int end = end();
    for (int at = from; at < end; at += width) {
      if (at(at) == unit) {
        return at;
      }
    }
    return -1;
  }

  /** The index of the last such unit that starts before an index, or -1. */
  public int lastIndexOf(char unit, int before) {
    int after = Math.min(before, end());
    while (width == 1 && after >= Long.BYTES && marksOf(unit, after - Long.BYTES) == 0) {
      after -= Long.BYTES;
    }
    for (int at = after - width; at >= 0; at -= width) {
      if (at(at) == unit) {
        return at;
      }
    }
    return -1;
  }

  /** How often an ASCII unit occurs before an index. Single bytes are counted eight at a time. */
  public int count(char unit, int before) {
    int count = 0;
    int at = 0;
    for (; width == 1 && at + Long.BYTES <= before; at += Long.BYTES) {
      count += Long.bitCount(marksOf(unit, at));
    }
    for (; at + width <= before; at += width) {
      count += at(at) == unit ? 1 : 0;
    }
    return count;
  }

  /** The ending of the first line. A lone CR counts only in a text that has no LF at all. */
  public LineEnding lineEnding() {
    int feed = indexOf('\n', 0);
    if (feed < 0) {
      return indexOf('\r', 0) < 0 ? LineEnding.LF : LineEnding.CR;
    }
    return feed > 0 && at(feed - width) == '\r' ? LineEnding.CRLF : LineEnding.LF;
  }

  /** One bit for each of the eight bytes from an index on that is this ASCII character. */
  private long marksOf(char unit, int at) {
    long differences = bytes.getLong(at) ^ (unit * FEEDS);
    long sevenBitsDiffer = (differences & LOW_SEVEN_BITS) + LOW_SEVEN_BITS;
    return ~(sevenBitsDiffer | differences | LOW_SEVEN_BITS);
  }
}
