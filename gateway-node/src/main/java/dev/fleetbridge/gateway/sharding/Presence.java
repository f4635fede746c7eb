package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which devices have a link right now. Their entities write it. */
public final class Presence {
  private final Set<String> online = ConcurrentHashMap.newKeySet();

  public boolean isOnline(String device) {
    return online.contains(device);
  }

  void set(String device, boolean isOnline) {
    if (isOnline) {
      online.add(device);
    } else {
      online.remove(device);
    }
  }

  public static Problem offline(String device) {
    return new Problem(
        ErrorCode.DEVICE_OFFLINE,
        device + " is not connected, so nothing ran.",
        "Start it with `fleetbridge device run` on that machine, or pick another from list_devices.");
  }
}
