package dev.fleetbridge.gateway.links;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * When devices were last seen. They are written together, so a fleet that leaves costs one write.
 */
public final class Sightings implements AutoCloseable {
  public static final Duration FLUSH = Duration.ofSeconds(1);

  private final Devices devices;
  private final Map<String, Instant> unwrittenByKey = new ConcurrentHashMap<>();

  public Sightings(Devices devices) {
    this.devices = devices;
  }

  void note(Device device) {
    unwrittenByKey.put(device.keyPin(), Instant.now());
  }

  /** It blocks. What cannot be written is kept for the next time. */
  public void flush() {
    Map<String, Instant> batch = Map.copyOf(unwrittenByKey);
    if (!batch.isEmpty()) {
      devices.recordSeen(batch);
      batch.forEach(unwrittenByKey::remove);
    }
  }

  @Override
  public void close() {
    flush();
  }
}
