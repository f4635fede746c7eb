package dev.fleetbridge.gateway.sharding;

import static dev.fleetbridge.gateway.sharding.Simulation.DEADLINE;
import static dev.fleetbridge.gateway.sharding.Simulation.DEVICE;
import static dev.fleetbridge.gateway.sharding.Simulation.outcome;
import static dev.fleetbridge.protocol.link.Frame.KindCase.CALL;
import static dev.fleetbridge.protocol.link.Frame.KindCase.CANCEL;
import static dev.fleetbridge.protocol.link.Frame.KindCase.STATUS_QUERY;
import static dev.fleetbridge.protocol.link.Frame.KindCase.WELCOME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.gateway.sharding.Simulation.Line;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Callers are on gateway c. The device dials a or b. */
class RoutingTest {
  private static final Duration A_MOMENT = Duration.ofMillis(600);

  private final Simulation world = new Simulation();

  @Test
  void a_call_to_an_offline_device_is_refused_at_once() {
    assertThat(outcome(change("x"))).isEqualTo("DEVICE_OFFLINE");
  }

  @Test
  void after_a_lost_link_a_change_is_asked_about_and_never_sent_again() {
    Line first = dial("a", "boot");
    Delivery change = change("x");

    first.lose();
    assertThat(change.reply()).isNotDone();
    Line second = dial("b", "boot");
    world.pass(A_MOMENT);
    second.answer("x");

    assertThat(second.kinds()).containsExactly(WELCOME, STATUS_QUERY);
    assertThat(outcome(change)).isEqualTo("OK");
  }

  @Test
  void a_read_cut_off_by_a_lost_link_fails_at_once() {
    Line line = dial("a", "boot");
    Delivery read = read("x");

    line.lose();

    assertThat(outcome(read)).isEqualTo("DEVICE_OFFLINE");
  }

  @Test
  void a_change_has_an_unknown_outcome_if_the_device_restarts_or_stays_away() {
    Line first = dial("a", "boot");
    Delivery beforeRestart = change("x");
    first.lose();
    Line second = dial("a", "new boot");
    world.pass(A_MOMENT);
    assertThat(outcome(beforeRestart)).isEqualTo("OUTCOME_UNKNOWN");
    assertThat(second.kinds()).containsExactly(WELCOME);

    Delivery beforeLeaving = change("y");
    second.lose();
    world.pass(OpenCalls.RECONNECT_GRACE.plus(A_MOMENT));
    assertThat(outcome(beforeLeaving)).isEqualTo("OUTCOME_UNKNOWN");
  }

  @Test
  void a_device_that_stays_silent_past_the_deadline_loses_its_link() {
    Line line = dial("a", "boot");
    Delivery change = change("x");

    world.pass(DEADLINE.minusSeconds(1));
    assertThat(line.closed).isFalse();
    world.pass(Duration.ofSeconds(1));

    assertThat(outcome(change)).isEqualTo("OUTCOME_UNKNOWN");
    assertThat(line.closed).isTrue();
  }

  @Test
  void a_cancel_made_while_the_link_is_down_arrives_after_the_reconnect() {
    Line first = dial("a", "boot");
    change("x");
    first.lose();

    world.router("c").cancel(DEVICE, "x");
    Line second = dial("b", "boot");
    world.pass(A_MOMENT);

    assertThat(second.kinds()).contains(CANCEL);
  }

  @Test
  void a_second_process_is_refused_while_the_first_answers_even_on_another_gateway() {
    Line first = dial("a", "boot");
    Line second = dial("b", "copy");

    first.answer(first.sent.getLast().getStatusQuery().getId());

    assertThat(second.sent)
        .singleElement()
        .satisfies(frame -> assertThat(frame.getGoodbye().getCode()).isEqualTo("DUPLICATE_DEVICE"));
    assertThat(first.closed).isFalse();
  }

  @Test
  void a_restarted_device_replaces_a_link_that_no_longer_answers() {
    Line first = dial("a", "boot");
    Line second = dial("a", "new boot");

    world.pass(DeviceEntity.PROOF_LIMIT);
    first.lose();

    assertThat(first.closed).isTrue();
    assertThat(second.kinds()).containsExactly(WELCOME);
    assertThat(world.router("c").presence().isOnline(DEVICE)).isTrue();
  }

  @Test
  void a_process_that_was_not_admitted_cannot_answer_calls() {
    Line first = dial("a", "boot");
    Delivery read = read("x");

    dial("a", "copy").answer("x");
    assertThat(read.reply()).isNotDone();

    first.answer("x");
    assertThat(outcome(read)).isEqualTo("OK");
  }

  @Test
  void past_the_cap_of_open_calls_a_caller_hears_busy() {
    Line line = dial("a", "boot");
    IntStream.range(0, OpenCalls.MAX).forEach(i -> read("call" + i));

    assertThat(outcome(read("one more"))).isEqualTo("BUSY");
    line.answer("call0");
    assertThat(read("now there is room").reply()).isNotDone();
  }

  @Test
  void open_and_waiting_calls_outlive_their_entity() {
    Line line = dial("a", "boot");
    Delivery open = change("open");
    world.drops = () -> true;
    Delivery waiting = change("waiting");
    world.pass(Duration.ofSeconds(20));

    world.drops = () -> false;
    world.restartEntity();
    world.pass(A_MOMENT);
    line.answer("open");
    line.answer("waiting");

    assertThat(List.of(outcome(open), outcome(waiting))).containsOnly("OK");
    assertThat(line.kinds()).containsExactly(WELCOME, CALL, CALL);
  }

  @Test
  void a_call_whose_entity_never_answers_is_reported_as_not_run() {
    Line line = dial("a", "boot");
    world.drops = () -> true;
    Delivery change = change("x");

    world.pass(OpenCalls.ROUTE_LIMIT);

    assertThat(outcome(change)).isEqualTo("NOT_RUN");
    assertThat(line.kinds()).containsExactly(WELCOME);
  }

  @Test
  void a_change_whose_gateway_died_is_asked_about_wherever_the_device_turns_up() {
    dial("a", "boot");
    Delivery change = change("x");

    world.unreachable.add("a");
    Line second = dial("b", "boot");
    world.pass(A_MOMENT);
    second.answer("x");

    assertThat(second.kinds()).containsExactly(WELCOME, STATUS_QUERY);
    assertThat(outcome(change)).isEqualTo("OK");
  }

  @Test
  void calls_wait_for_a_device_that_is_moving_and_a_slow_read_follows_it() {
    Line first = dial("a", "boot");
    Delivery slow = read("slow");
    first.holder.moveAll();
    world.pass(A_MOMENT);
    Delivery waiting = change("waiting");
    world.pass(Connections.QUIET_LIMIT);
    assertThat(first.closed).isTrue();
    assertThat(world.router("c").presence().isOnline(DEVICE)).isTrue();

    Line second = dial("b", "boot");
    world.pass(A_MOMENT);
    second.answer("slow");
    second.answer("waiting");

    assertThat(first.kinds()).containsExactly(WELCOME, CALL);
    assertThat(second.kinds()).containsExactlyInAnyOrder(WELCOME, CALL, STATUS_QUERY);
    assertThat(List.of(outcome(slow), outcome(waiting))).containsOnly("OK");
  }

  @Test
  void a_device_that_never_finishes_moving_is_offline() {
    dial("a", "boot").holder.moveAll();
    world.pass(A_MOMENT);
    Delivery waiting = change("x");

    world.pass(Presence.MOVE_LIMIT);

    assertThat(outcome(waiting)).isEqualTo("DEVICE_OFFLINE");
  }

  @Property(tries = 100, seed = "1")
  void whatever_is_lost_a_change_is_written_at_most_once_and_answered_truly_by_its_deadline(
      @ForAll long seed) {
    var random = new Random(seed);
    var lossy = new Simulation();
    lossy.drops = () -> random.nextInt(5) == 0;
    var written = new ArrayList<String>();
    var calls = new ArrayList<Delivery>();
    Line line = null;
    int boot = 0;
    for (int step = 0; step < 60; step++) {
      String gateway = List.of("a", "b", "c").get(random.nextInt(3));
      switch (line == null ? 0 : random.nextInt(10)) {
        case 0 -> {
          boot += random.nextInt(2);
          line = recording(lossy.new Line(gateway, "boot" + boot), written);
        }
        case 1 -> line.lose();
        case 2 -> line.holder.moveAll();
        case 3 -> lossy.restartEntity();
        default -> calls.add(lossy.call(gateway, "call" + step, true));
      }
      lossy.pass(Duration.ofMillis(random.nextInt(700)));
    }
    lossy.pass(DEADLINE.plus(OpenCalls.SWEEP));

    assertThat(written).doesNotHaveDuplicates();
    for (Delivery call : calls) {
      assertThat(outcome(call))
          .isIn(
              written.contains(call.id())
                  ? List.of("OK", "OUTCOME_UNKNOWN")
                  : List.of("NOT_RUN", "DEVICE_OFFLINE", "OUTCOME_UNKNOWN"));
    }
  }

  /** A device that runs each call, and tells truly whether it has seen one that is asked about. */
  private static Line recording(Line line, List<String> written) {
    line.device =
        frame -> {
          if (frame.hasCall()) {
            written.add(frame.getCall().getId());
          }
          String id = frame.hasCall() ? frame.getCall().getId() : frame.getStatusQuery().getId();
          Reply reply =
              written.contains(id)
                  ? Reply.newBuilder().setId(id).build()
                  : Delivery.notSent("It never came").toReply(id);
          line.say(Frame.newBuilder().setReply(reply));
        };
    List.copyOf(line.sent).forEach(line.device);
    return line;
  }

  private Line dial(String gateway, String bootId) {
    return world.new Line(gateway, bootId);
  }

  private Delivery change(String id) {
    return world.call("c", id, true);
  }

  private Delivery read(String id) {
    return world.call("c", id, false);
  }
}
