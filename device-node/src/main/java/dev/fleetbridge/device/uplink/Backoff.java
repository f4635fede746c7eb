package dev.fleetbridge.device.uplink;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Pauses between dials: doubling, and jittered so that a fleet does not return all at once. */
final class Backoff {
  static final Duration SHORTEST = Duration.ofMillis(250);
  static final Duration LONGEST = Duration.ofSeconds(10);

  private final RandomGenerator random;
  private long ceilingMillis = SHORTEST.toMillis();

  Backoff(RandomGenerator random) {
    this.random = random;
  }

  Duration next() {
    long pause = random.nextLong(ceilingMillis / 2, ceilingMillis + 1);
    ceilingMillis = Math.min(ceilingMillis * 2, LONGEST.toMillis());
    return Duration.ofMillis(pause);
  }

  void reset() {
    ceilingMillis = SHORTEST.toMillis();
  }
}
