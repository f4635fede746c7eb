package dev.fleetbridge.device.disk;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** An open regular file. */
public interface OpenFile extends Handle {
  /** What it looked like when it was opened. This costs no system call. */
  Stat opened();

  /**
   * Reads once at a position and advances the buffer. A direct buffer is filled without a copy.
   *
   * @return the bytes read, which may be fewer than fit; 0 at the end
   */
  int read(ByteBuffer into, long position) throws DiskException;

  /** Writes all of the bytes at the end. */
  void append(ByteBuffer bytes) throws DiskException;

  void truncate(long length) throws DiskException;

  /**
   * Reads until the buffer is full or the file ends, and returns the count. A read that ends at the
   * size seen on opening counts as the end, which saves small files a system call.
   */
  default int fill(ByteBuffer into, long position) throws DiskException {
    int total = 0;
    while (into.hasRemaining()) {
      int count = read(into, position + total);
      total += count;
      if (count == 0 || position + total == opened().size()) {
        break;
      }
    }
    return total;
  }

  /** Up to this many bytes from a position. */
  default byte[] bytes(long position, int count) throws DiskException {
    byte[] bytes = new byte[count];
    int read = fill(ByteBuffer.wrap(bytes), position);
    return read == count ? bytes : Arrays.copyOf(bytes, read);
  }
}
