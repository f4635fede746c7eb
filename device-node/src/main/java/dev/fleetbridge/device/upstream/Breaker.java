package dev.fleetbridge.device.upstream;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stops a server that keeps failing from being started for every call. */
final class Breaker {
  static final int FAILURES_TO_OPEN = 3;

  private static final Duration LONGEST = Duration.ofSeconds(60);
  private static final int MAX_DOUBLINGS = 10;

  private final Duration cooldown;
  private final LongSupplier nanos;
  private volatile @Nullable Problem last;
  private int failures;
  private long failedAt;

  Breaker(Duration cooldown, LongSupplier nanos) {
    this.cooldown = cooldown;
    this.nanos = nanos;
  }

  synchronized void failed(Problem problem) {
    last = problem;
    failures++;
    failedAt = nanos.getAsLong();
  }

  void worked() {
    if (last != null) {
      synchronized (this) {
        last = null;
        failures = 0;
      }
    }
  }

  /** The latest failure, unless the server has answered since. */
  Optional<Problem> trouble() {
    return Optional.ofNullable(last);
  }

  /** It doubles with each failure past those that open the breaker. */
  synchronized Duration pause() {
    Duration doubled =
        cooldown.multipliedBy(1L << Math.clamp(failures - FAILURES_TO_OPEN, 0, MAX_DOUBLINGS));
    return Collections.min(List.of(doubled, LONGEST));
  }

  synchronized void refuseIfOpen() {
    long left = failedAt + pause().toNanos() - nanos.getAsLong();
    if (last != null && failures >= FAILURES_TO_OPEN && left > 0) {
      throw new Refusal(
          ErrorCode.UPSTREAM_UNAVAILABLE,
          "Nothing ran, after %d failures in a row. %s".formatted(failures, last.message()),
          "Try again in %d s. The owner can run `fleetbridge upstream list` on the device."
              .formatted(Math.ceilDiv(left, TimeUnit.SECONDS.toNanos(1))));
    }
  }
}
