package dev.fleetbridge.bench.measuring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SampleTest {
  private static Sample ofMillis(LongStream millis) {
    return new Sample(millis.map(value -> value * 1_000_000), Duration.ofSeconds(2));
  }

  @Test
  void the_median_is_the_middle_time_or_the_mean_of_the_middle_two() {
    assertThat(ofMillis(LongStream.of(90, 1, 3)).medianMillis()).isEqualTo(3);
    assertThat(ofMillis(LongStream.of(90, 1, 3, 4)).medianMillis()).isEqualTo(3.5);
  }

  @Test
  void a_percentile_is_the_nearest_rank_so_few_samples_give_their_worst() {
    assertThat(ofMillis(LongStream.rangeClosed(1, 200)).percentileMillis(99)).isEqualTo(198);
    assertThat(ofMillis(LongStream.of(7, 2, 50)).percentileMillis(99)).isEqualTo(50);
  }

  @Test
  void the_rate_is_over_the_whole_round() {
    assertThat(ofMillis(LongStream.of(1, 1, 1)).perSecond()).isEqualTo(1.5);
  }

  @Test
  void a_round_with_no_time_still_runs_its_step_once() throws Exception {
    assertThat(Sample.of(() -> 5, Duration.ZERO).count()).isOne();
  }
}
