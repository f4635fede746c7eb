package dev.fleetbridge.bench.measuring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TableTest {
  private static final Figure PEER = Figure.millis("peer", 10);

  @Test
  void faster_means_a_higher_rate_or_a_lower_time() {
    var slow = new Figure("peer", 100, Unit.PER_SECOND);
    var fast = new Figure("ours", 400, Unit.PER_SECOND);

    assertThat(Row.faster("", fast, slow, 4).verdict()).isEqualTo("met");
    assertThat(Row.faster("", slow, fast, 4).verdict()).isEqualTo("short");
    assertThat(Row.faster("", Figure.millis("ours", 5), PEER, 2).verdict()).isEqualTo("met");
    assertThat(Row.faster("", Figure.millis("ours", 5.001), PEER, 2).verdict()).isEqualTo("short");
  }

  @Test
  void a_cost_is_met_up_to_its_limit() {
    assertThat(Row.within("", Figure.millis("ours", 12.5), PEER, 1.25).verdict()).isEqualTo("met");
    assertThat(Row.within("", Figure.millis("ours", 12.6), PEER, 1.25).verdict())
        .isEqualTo("short");
    assertThat(Row.under("", PEER, 10).verdict()).isEqualTo("met");
    assertThat(Row.under("", PEER, 9).verdict()).isEqualTo("short");
  }

  @Test
  void a_failed_row_has_no_figure_and_fails_the_run() {
    var table = new Table();
    table.add(Row.faster("read", Figure.millis("ours", 8), PEER, 2));
    assertThat(table.hasFailure()).isFalse();
    table.addFailure("edit", new IOException("gone"));

    assertThat(table.hasFailure()).isTrue();
    assertThat(table.render())
        .isEqualTo(
            """
            | Work | Peer | Ours    | Peer's  | Ratio        | Target      | Result |
            | ---- | ---- | ------- | ------- | ------------ | ----------- | ------ |
            | read | peer | 8.00 ms | 10.0 ms | 1.25x faster | at least 2x | short  |
            | edit |      |         |         |              |             | FAILED |\
            """);
  }
}
