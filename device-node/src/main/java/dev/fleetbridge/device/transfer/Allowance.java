package dev.fleetbridge.device.transfer;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.CopyEntry;
import java.util.concurrent.Semaphore;

/** One copy's share of the heap that all listings together may take. */
final class Allowance {
  static final int SHARED_BYTES = 48 << 20;
  static final int MAX_ENTRIES = 100_000;
  static final int MAX_DEPTH = 128;

  private static final int BYTES_PER_ENTRY = 128;

  private final Semaphore shared;
  private int entries;
  private int held;

  Allowance(Semaphore shared) {
    this.shared = shared;
  }

  void count(CopyEntry entry) {
    int bytes = BYTES_PER_ENTRY + 2 * entry.getSerializedSize();
    if (++entries > MAX_ENTRIES || entry.getDepth() > MAX_DEPTH || held + bytes > SHARED_BYTES) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The folder has more than %d entries, is more than %d deep, or has too many long names, so nothing was copied."
              .formatted(MAX_ENTRIES, MAX_DEPTH),
          "Copy it in parts, or as an archive.");
    }
    if (!shared.tryAcquire(bytes)) {
      throw new Refusal(
          ErrorCode.BUSY,
          "The folders being copied have too many entries between them, so nothing was copied.",
          "Wait for another copy to finish, or copy this one in parts.");
    }
    held += bytes;
  }

  void release() {
    shared.release(held);
    held = 0;
  }
}
