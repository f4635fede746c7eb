package dev.fleetbridge.bench.measuring;

import java.time.Duration;

/** One system doing one kind of work. */
public record Side(String name, Round round) {
  /** Does the work for about this long. */
  @FunctionalInterface
  public interface Round {
    Sample run(Duration time) throws Exception;
  }

  public static Side repeating(String name, Sample.Step step) {
    return new Side(name, time -> Sample.of(step, time));
  }
}
