package dev.fleetbridge.gateway.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class TrafficTest {
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final Traffic traffic = new Traffic(() -> now);

  @Test
  void calls_leave_a_chart_as_they_age_and_stay_in_the_totals() {
    traffic.count("read_file", "NOT_FOUND", 900_000);
    now = now.plusSeconds(600);
    traffic.count("read_file", "OK", 800);

    assertThat(traffic.over(5).total()).extracting("calls", "errors").containsExactly(1L, 0L);
    assertThat(traffic.over(5).points().getLast().p95Millis()).isBetween(0.5, 0.8);
    assertThat(traffic.over(60).points().get(Traffic.POINTS - 11).errors()).isOne();
    assertThat(new Exposition().calls(traffic.totals()).toString())
        .contains(
            "_bucket{tool=\"read_file\",le=\"0.001\"} 1\n",
            "_bucket{tool=\"read_file\",le=\"+Inf\"} 2\n",
            "_sum{tool=\"read_file\"} 0.9008\n");
  }
}
