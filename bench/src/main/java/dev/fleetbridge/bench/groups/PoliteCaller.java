package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import java.time.Duration;
import java.util.function.Supplier;

/** A caller that reads a small file now and then, and must be served whatever else goes on. */
record PoliteCaller(Endpoint endpoint, Supplier<Call> calls) {
  private static final Duration PAUSE = Duration.ofMillis(10);

  /** A wait that nobody notices in a chat. */
  private static final double PROMPT_MILLIS = 100;

  void warmUp(Duration time) throws Exception {
    endpoint.side("polite", 4, calls).round().run(time);
  }

  Sample callFor(Duration time) throws Exception {
    try (var client = new Clients(endpoint, 1)) {
      return Sample.of(
          () -> {
            Thread.sleep(PAUSE);
            return client.call(calls.get()).nanos();
          },
          time);
    }
  }

  /** Judges the 99th percentile, and shows the undisturbed one beside it. */
  static Row row(String work, Sample disturbed, Sample alone) {
    return prompt(work + ", 99th percentile", disturbed.percentileMillis(99))
        .beside(Figure.millis("itself, undisturbed", alone.percentileMillis(99)));
  }

  static Row prompt(String work, double millis) {
    return Row.under(work, Figure.millis("ours", millis), PROMPT_MILLIS);
  }
}
