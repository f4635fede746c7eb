package dev.fleetbridge.device.files.patch;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Path;

/** How much text one patch may go through, so that many small steps on a large file soon end. */
final class Effort {
  private static final long MAX_BYTES = 1L << 30;

  private long spent;

  void spend(long bytes, Path path) {
    spent += bytes;
    if (spent > MAX_BYTES) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "With %s, this patch would scan more than %d bytes, so nothing was changed."
              .formatted(path, MAX_BYTES),
          "Split it, or give a diff whose hunks are in order and name their lines.");
    }
  }
}
