package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.runtime.link.Link;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which devices have a link right now, and how their workers are. Their entities write it. */
public final class Presence {
  private static final Duration REPORT_OVERDUE = Link.HEALTH_EVERY.multipliedBy(3);

  private record Report(String trouble, long atNanos) {}

  private final Map<String, Report> online = new ConcurrentHashMap<>();

  public boolean isOnline(String device) {
    return online.containsKey(device);
  }

  /** Why a device that is online counts as degraded, or null if it does not. */
  public @Nullable String trouble(String device) {
    Report last = online.get(device);
    if (last == null) {
      return null;
    }
    if (System.nanoTime() - last.atNanos() > REPORT_OVERDUE.toNanos()) {
      return "it has stopped reporting on its workers";
    }
    return last.trouble().isEmpty() ? null : last.trouble();
  }

  void set(String device, boolean isOnline) {
    if (isOnline) {
      report(device, "");
    } else {
      online.remove(device);
    }
  }

  void report(String device, String trouble) {
    online.put(device, new Report(trouble, System.nanoTime()));
  }

  public static Problem offline(String device) {
    return new Problem(
        ErrorCode.DEVICE_OFFLINE,
        device + " is not connected, so nothing ran.",
        "Start it with `fleetbridge device run` on that machine, or pick another from list_devices.");
  }
}
