package dev.fleetbridge.gateway.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandOverTest {
  private final List<String> ran = new ArrayList<>();

  @Test
  void a_kept_task_runs_after_the_work_and_a_second_one_goes_to_the_pool() {
    HandOver.run(
        () -> {
          assertThat(HandOver.keep(() -> ran.add("kept"))).isTrue();
          assertThat(HandOver.keep(() -> ran.add("second"))).isFalse();
          HandOver.run(() -> ran.add("nested"));
          ran.add("work");
        });

    assertThat(ran).containsExactly("nested", "work", "kept");
    assertThat(HandOver.keep(() -> ran.add("outside"))).isFalse();
  }

  @Test
  void an_actor_that_keeps_messaging_itself_cannot_keep_the_thread() {
    HandOver.run(this::again);

    assertThat(ran).hasSize(HandOver.MAX_CHAIN + 1);
  }

  @Test
  void a_kept_task_runs_even_if_the_work_fails() {
    assertThatThrownBy(
            () ->
                HandOver.run(
                    () -> {
                      HandOver.keep(() -> ran.add("kept"));
                      throw new IllegalStateException("broken");
                    }))
        .hasMessage("broken");

    assertThat(ran).containsExactly("kept");
  }

  private void again() {
    ran.add("again");
    HandOver.keep(this::again);
  }
}
