package dev.fleetbridge.device.processes.output;

import java.util.Arrays;

/** The latest bytes of a stream, addressed by their position in the whole. Not thread-safe. */
final class Spool {
  private final int capacity;
  private byte[] ring = new byte[0];
  private long end;

  Spool(int capacity) {
    this.capacity = capacity;
  }

  /** The position of the oldest byte that is still kept. */
  long start() {
    return Math.max(0, end - capacity);
  }

  long end() {
    return end;
  }

  void append(byte[] bytes, int length) {
    if (ring.length < capacity && end + length > ring.length) {
      ring = Arrays.copyOf(ring, (int) Math.min(capacity, 2 * (end + length)));
    }
    for (int done = 0; done < length; ) {
      int at = (int) (end % capacity);
      int count = Math.min(length - done, capacity - at);
      System.arraycopy(bytes, done, ring, at, count);
      done += count;
      end += count;
    }
  }

  /** Up to that many bytes, from a position that is still kept. */
  byte[] read(long from, int most) {
    var bytes = new byte[(int) Math.min(most, end - from)];
    int at = (int) (from % capacity);
    int beforeWrap = Math.min(bytes.length, capacity - at);
    System.arraycopy(ring, at, bytes, 0, beforeWrap);
    System.arraycopy(ring, 0, bytes, beforeWrap, bytes.length - beforeWrap);
    return bytes;
  }
}
