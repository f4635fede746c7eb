package dev.fleetbridge.bench.measuring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ContestTest {
  private final List<String> turns = new ArrayList<>();

  /** Takes these times in its successive turns, and then the last one for ever. */
  private Side side(String name, long... millis) {
    return new Side(
        name,
        _ -> {
          int turn = Math.min(Collections.frequency(turns, name), millis.length - 1);
          turns.add(name);
          return new Sample(
              LongStream.of(millis[turn] * 1_000_000), Duration.ofMillis(millis[turn]));
        });
  }

  @Test
  void sides_alternate_and_each_is_given_its_median_round() throws Exception {
    var result =
        new Contest(Duration.ZERO, Duration.ZERO, 3)
            .times(List.of(side("ours", 9, 1, 2)), List.of(side("peer", 4, 50, 6)));

    assertThat(turns).containsExactly("ours", "peer", "ours", "peer", "ours", "peer");
    assertThat(result.ours()).containsExactly(Figure.millis("ours", 2));
    assertThat(result.peer()).isEqualTo(Figure.millis("peer", 6));
  }

  @Test
  void a_peer_that_warms_up_slowly_can_still_win_but_one_far_behind_drops_out() throws Exception {
    var result =
        new Contest(Duration.ofNanos(1), Duration.ZERO, 1)
            .rates(
                List.of(side("ours", 1000)),
                List.of(side("steady", 10), side("late", 900, 30, 15, 5), side("hopeless", 100)));

    assertThat(result.peer()).isEqualTo(new Figure("late", 200, Unit.PER_SECOND));
    assertThat(Collections.frequency(turns, "hopeless")).isEqualTo(2);
    assertThat(Collections.frequency(turns, "ours"))
        .isEqualTo(Collections.frequency(turns, "late"));
  }
}
