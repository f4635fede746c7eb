package dev.fleetbridge.bench.measuring;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The times of the operations in one round. */
public final class Sample {
  private static final double NANOS_PER_MILLI = 1e6;

  private final long[] sortedNanos;
  private final Duration elapsed;

  /** One operation, which times itself so that its set-up and checks do not count. */
  @FunctionalInterface
  public interface Step {
    long nanos() throws Exception;
  }

  /** Collects times, from the moment that it is made. */
  public static final class Recorder {
    private final long start = System.nanoTime();
    private final LongStream.Builder times = LongStream.builder();

    public Recorder() {}

    public void add(long nanos) {
      times.add(nanos);
    }

    public boolean hasLasted(Duration time) {
      return System.nanoTime() - start >= time.toNanos();
    }

    public Sample finish() {
      Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
      return new Sample(times.build(), elapsed);
    }
  }

  Sample(LongStream nanos, Duration elapsed) {
    sortedNanos = nanos.sorted().toArray();
    this.elapsed = elapsed;
  }

  /** Repeats a step for this long, and at least once. */
  public static Sample of(Step step, Duration time) throws Exception {
    var recorder = new Recorder();
    do {
      recorder.add(step.nanos());
    } while (!recorder.hasLasted(time));
    return recorder.finish();
  }

  public int count() {
    return sortedNanos.length;
  }

  public double perSecond() {
    return count() * 1e9 / elapsed.toNanos();
  }

  public double medianMillis() {
    return median(LongStream.of(sortedNanos).asDoubleStream().toArray()) / NANOS_PER_MILLI;
  }

  /** The time that this many operations in a hundred did not exceed. */
  public double percentileMillis(int percent) {
    return sortedNanos[Math.ceilDiv(count() * percent, 100) - 1] / NANOS_PER_MILLI;
  }

  static double median(double... values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
