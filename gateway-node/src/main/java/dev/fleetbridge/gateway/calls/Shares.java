package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import java.util.HashMap;
import java.util.Map;

/** How many calls each token has open, so that none can fill the gateway or one device. */
final class Shares {
  static final int MAX_OPEN = 1024;
  static final int MAX_OPEN_ON_ONE_DEVICE = 256;

  private record Share(String caller, String device) {}

  private final Map<String, Integer> byCaller = new HashMap<>();
  private final Map<Share, Integer> byDevice = new HashMap<>();

  synchronized boolean take(String caller, String device) {
    var share = new Share(caller, device);
    if (byCaller.getOrDefault(caller, 0) >= MAX_OPEN
        || byDevice.getOrDefault(share, 0) >= MAX_OPEN_ON_ONE_DEVICE) {
      return false;
    }
    byCaller.merge(caller, 1, Integer::sum);
    byDevice.merge(share, 1, Integer::sum);
    return true;
  }

  synchronized void release(String caller, String device) {
    byCaller.computeIfPresent(caller, (_, open) -> open == 1 ? null : open - 1);
    byDevice.computeIfPresent(new Share(caller, device), (_, open) -> open == 1 ? null : open - 1);
  }

  static Problem busy() {
    return new Problem(
        ErrorCode.BUSY,
        "This token may have %d calls open, and %d on one device, so nothing ran."
            .formatted(MAX_OPEN, MAX_OPEN_ON_ONE_DEVICE),
        "Wait for an earlier call to finish, then try again.");
  }
}
