package dev.fleetbridge.bench.soak;

import dev.fleetbridge.bench.measuring.Row;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One thing that must stay flat, and how far it may rise between two windows of samples. */
public enum Gauge {
  /** With 10,000 calls between two windows, that is about 300 bytes a call. */
  HEAP("live heap in MB", 3, Holdings::heapMegabytes),
  /** Pools grow and shrink. One thread lost in each round or reload is more than this. */
  THREADS("threads", 4, Holdings::threads),
  DESCRIPTORS("file descriptors", 4, Holdings::descriptors),
  CHILDREN("child processes", 2, Holdings::children);

  private final String title;
  private final int tolerance;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a getter.
  private final ToDoubleFunction<Holdings> reading;

  Gauge(String title, int tolerance, ToDoubleFunction<Holdings> reading) {
    this.title = title;
    this.tolerance = tolerance;
    this.reading = reading;
  }

  /** Compares the windows' lowest readings: a leak lifts the floor, and a busy moment does not. */
  public Row judge(String node, List<Holdings> early, List<Holdings> late) {
    double before = floor(early);
    double after = floor(late);
    return new Row(
        node + ", " + title,
        "itself, early",
        shown(after),
        shown(before),
        "",
        "at most +" + tolerance,
        after - before <= tolerance ? "met" : "short");
  }

  private double floor(List<Holdings> window) {
    return window.stream().mapToDouble(reading).min().orElseThrow();
  }

  private String shown(double value) {
    return String.format(Locale.ROOT, this == HEAP ? "%.1f" : "%.0f", value);
  }
}
