package dev.fleetbridge.device.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.tools.Effect;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final Outcome OUTCOME =
      new Outcome.Failed(new Problem(ErrorCode.NO_MATCH, "It ran.", "None."), List.of());

  private final AtomicLong nanos = new AtomicLong();
  private final Ledger ledger = new Ledger(nanos::get);

  @Property(seed = "6", tries = 200)
  void no_call_runs_twice_and_none_that_ran_is_reported_as_not_run(@ForAll Random random) {
    var fresh = new Ledger(() -> 0);
    var ran = new HashSet<String>();
    var reportedNotRun = new HashSet<String>();
    for (int step = 0; step < 100; step++) {
      String id = "call" + random.nextInt(20);
      if (random.nextBoolean() && fresh.admit(job(id))) {
        assertThat(ran.add(id)).isTrue();
      } else if (fresh.settle(id) instanceof Ledger.Barred) {
        reportedNotRun.add(id);
      } else if (fresh.find(id) instanceof Ledger.Running(Job job)) {
        fresh.finish(job, OUTCOME, true);
      }
      assertThat(Collections.disjoint(ran, reportedNotRun)).isTrue();
    }
  }

  @Test
  void a_call_whose_result_was_dropped_is_still_known_to_have_run() {
    runCalls(Ledger.MAX_RESULTS + 1);

    assertThat(ledger.settle("call0")).isInstanceOf(Ledger.Expired.class);
    assertThat(ledger.settle("call1")).isInstanceOf(Ledger.Finished.class);
  }

  @Test
  void not_run_is_never_claimed_while_the_call_may_be_among_those_just_forgotten() {
    runCalls(Ledger.MAX_REMEMBERED + 1);
    assertThat(ledger.settle("call0")).isInstanceOf(Ledger.Unknown.class);

    nanos.addAndGet(Duration.ofMinutes(6).toNanos());
    assertThat(ledger.settle("never sent")).isInstanceOf(Ledger.Barred.class);
  }

  private void runCalls(int count) {
    for (int i = 0; i < count; i++) {
      Job job = job("call" + i);
      ledger.admit(job);
      ledger.finish(job, OUTCOME, true);
    }
  }

  private static Job job(String id) {
    return new Job(Call.newBuilder().setId(id).build(), Effect.ADDS, Profile.FULL, _ -> {});
  }
}
