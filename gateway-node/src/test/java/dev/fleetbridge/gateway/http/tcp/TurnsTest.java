package dev.fleetbridge.gateway.http.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private final Turns turns = new Turns();
  private final List<String> ran = new ArrayList<>();

  @Test
  void a_party_that_comes_after_a_flood_waits_for_one_turn_of_it() {
    IntStream.range(0, 1000).forEach(i -> add("flood", "flood " + i));
    add("polite", "polite");

    turns.runRound();

    assertThat(ran).hasSize(Turns.TASKS_PER_TURN + 1).endsWith("polite");
    assertThat(turns.isEmpty()).isFalse();
  }

  @Test
  void every_task_runs_once_and_in_its_own_partys_order() {
    var random = new Random(5);
    var added = new ArrayList<String>();
    for (int i = 0; i < 5000; i++) {
      String party = "p" + random.nextInt(1 + random.nextInt(6));
      added.add(party + " " + i);
      add(party, added.getLast());
      if (random.nextInt(200) == 0) {
        turns.runRound();
      }
    }
    while (!turns.isEmpty()) {
      turns.runRound();
    }

    Comparator<String> byParty = Comparator.comparingInt(task -> task.charAt(1));
    assertThat(ran.stream().sorted(byParty).toList())
        .isEqualTo(added.stream().sorted(byParty).toList());
  }

  @Test
  void a_task_that_throws_loses_no_other() {
    turns.add(
        "a",
        () -> {
          throw new IllegalStateException("broken");
        });
    add("a", "second");
    add("b", "other");

    assertThatThrownBy(turns::runRound).hasMessage("broken");
    turns.runRound();

    assertThat(ran).containsExactly("other", "second");
    assertThat(turns.isEmpty()).isTrue();
  }

  private void add(String party, String task) {
    turns.add(party, () -> ran.add(task));
  }
}
