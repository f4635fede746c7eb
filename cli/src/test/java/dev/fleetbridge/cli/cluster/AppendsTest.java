package dev.fleetbridge.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AppendsTest {
  private final Appends appends = new Appends();

  @BeforeEach
  void tell() {
    appends.note("done", Appends.Told.DONE);
    appends.note("refused", Appends.Told.NOT_RUN);
    appends.note("unknown", Appends.Told.UNKNOWN);
  }

  @Test
  void an_unknown_outcome_may_go_either_way() {
    assertThat(appends.violations(List.of("done"))).isEmpty();
    assertThat(appends.violations(List.of("done", "unknown"))).isEmpty();
  }

  @Test
  void the_checker_finds_each_kind_of_broken_promise() {
    assertThat(appends.violations(List.of("unknown", "unknown", "refused", "torn")))
        .containsExactlyInAnyOrder(
            "unknown was applied 2 times",
            "refused was reported not run, and ran",
            "done was acknowledged and lost",
            "torn was never sent");
  }
}
