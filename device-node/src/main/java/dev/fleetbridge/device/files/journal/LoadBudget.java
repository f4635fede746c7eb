package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;

/** The bytes that one change holds in memory. */
final class LoadBudget {
  /** One plan at a time may load more than this, which bounds the heap that edits take. */
  private static final long SMALL_BYTES = 1 << 20;

  private final int maxBytes;
  private final Semaphore largePlans;
  private long loadedBytes;

  LoadBudget(int maxBytes, Semaphore largePlans) {
    this.maxBytes = maxBytes;
    this.largePlans = largePlans;
  }

  void reserve(long bytes, Path path) {
    if (loadedBytes + bytes > maxBytes) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "With %s, this change would load %d bytes; the limit is %d."
              .formatted(path, loadedBytes + bytes, maxBytes),
          "Change less at once, or have the owner raise filesystem.max_edit_bytes.");
    }
    if (loadedBytes <= SMALL_BYTES && loadedBytes + bytes > SMALL_BYTES) {
      largePlans.acquireUninterruptibly();
    }
    loadedBytes += bytes;
  }

  void release() {
    if (loadedBytes > SMALL_BYTES) {
      largePlans.release();
    }
  }
}
