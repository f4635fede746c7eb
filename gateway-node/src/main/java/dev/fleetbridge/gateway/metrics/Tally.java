package dev.fleetbridge.gateway.metrics;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How many calls ended, how many of them failed, and how long they took. */
public final class Tally {
  /** The upper bounds of the latency buckets. A last bucket takes what is slower. */
  static final long[] BOUNDS_MICROS = {
    100,
    250,
    500,
    1_000,
    2_500,
    5_000,
    10_000,
    25_000,
    50_000,
    100_000,
    250_000,
    500_000,
    1_000_000,
    2_500_000,
    5_000_000,
    10_000_000,
    25_000_000,
    60_000_000
  };

  final long[] buckets = new long[BOUNDS_MICROS.length + 1];
  long calls;
  long errors;
  long micros;
  private long slowest;

  Tally() {}

  void count(boolean failed, long tookMicros) {
    int found = Arrays.binarySearch(BOUNDS_MICROS, tookMicros);
    buckets[found < 0 ? -found - 1 : found]++;
    calls++;
    errors += failed ? 1 : 0;
    micros += tookMicros;
    slowest = Math.max(slowest, tookMicros);
  }

  Tally add(Tally other) {
    Arrays.setAll(buckets, i -> buckets[i] + other.buckets[i]);
    calls += other.calls;
    errors += other.errors;
    micros += other.micros;
    slowest = Math.max(slowest, other.slowest);
    return this;
  }

  /** Interpolated within its bucket, as Prometheus does. Null if there were no calls. */
  @Nullable Double quantileMillis(double quantile) {
    double rank = quantile * (double) calls;
    for (int i = 0; i < buckets.length && calls > 0; rank -= (double) buckets[i++]) {
      if (rank <= (double) buckets[i]) {
        long low = i == 0 ? 0 : BOUNDS_MICROS[i - 1];
        long high = i == BOUNDS_MICROS.length ? slowest : Math.min(slowest, BOUNDS_MICROS[i]);
        return ((double) low + (double) (high - low) * rank / (double) buckets[i]) / 1000;
      }
    }
    return null;
  }
}
