package dev.fleetbridge.gateway.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.audit.AuditedCall;
import dev.fleetbridge.runtime.link.Link;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.pekko.actor.testkit.typed.javadsl.BehaviorTestKit;
import org.junit.jupiter.api.Test;

class DeviceEntityTest {
  private static final Duration DEADLINE = Duration.ofSeconds(50);

  private final AtomicLong nanos = new AtomicLong();
  private final Presence presence = new Presence();
  private final BehaviorTestKit<DeviceEntity.Command> entity =
      BehaviorTestKit.create(DeviceEntity.create("laptop", presence, nanos::get));

  /** The gateway's end of a link, which keeps what it is given. */
  private final class Line implements Link {
    final List<Frame> sent = new ArrayList<>();
    final Connection connection;
    boolean closed;

    Line(String bootId) {
      connection = new Connection(this, bootId);
      entity.run(new DeviceEntity.Attach(connection));
    }

    @Override
    public boolean send(Frame frame) {
      return sent.add(frame);
    }

    @Override
    public void close(String reason) {
      closed = true;
    }

    void answer(String id) {
      entity.run(
          new DeviceEntity.Received(
              connection, Frame.newBuilder().setReply(Reply.newBuilder().setId(id)).build()));
    }

    void lose() {
      entity.run(new DeviceEntity.Detach(connection));
    }

    List<Frame.KindCase> kinds() {
      return sent.stream().map(Frame::getKindCase).toList();
    }
  }

  @Test
  void a_call_to_an_offline_device_is_refused_at_once() {
    assertThat(outcome(call("a", true))).isEqualTo("DEVICE_OFFLINE");
  }

  @Test
  void after_a_lost_link_a_change_is_asked_about_and_never_sent_again() {
    var first = new Line("boot");
    Delivery change = call("a", true);
    first.lose();
    assertThat(change.reply()).isNotDone();

    var second = new Line("boot");
    second.answer("a");

    assertThat(second.kinds()).containsExactly(Frame.KindCase.WELCOME, Frame.KindCase.STATUS_QUERY);
    assertThat(outcome(change)).isEqualTo("OK");
  }

  @Test
  void a_read_cut_off_by_a_lost_link_fails_at_once() {
    var line = new Line("boot");
    Delivery read = call("a", false);
    line.lose();

    assertThat(outcome(read)).isEqualTo("DEVICE_OFFLINE");
  }

  @Test
  void a_change_has_an_unknown_outcome_if_the_device_restarts_or_stays_away() {
    var first = new Line("boot");
    Delivery beforeRestart = call("a", true);
    first.lose();
    var second = new Line("new boot");
    assertThat(outcome(beforeRestart)).isEqualTo("OUTCOME_UNKNOWN");

    Delivery beforeLeaving = call("b", true);
    second.lose();
    pass(DeviceEntity.RECONNECT_GRACE);
    assertThat(outcome(beforeLeaving)).isEqualTo("OUTCOME_UNKNOWN");
  }

  @Test
  void a_device_that_stays_silent_past_the_deadline_loses_its_link() {
    var line = new Line("boot");
    Delivery change = call("a", true);
    pass(DEADLINE.minusSeconds(1));
    assertThat(line.closed).isFalse();

    pass(Duration.ofSeconds(1));

    assertThat(outcome(change)).isEqualTo("OUTCOME_UNKNOWN");
    assertThat(line.closed).isTrue();
  }

  @Test
  void a_cancel_made_while_the_link_is_down_arrives_after_the_reconnect() {
    var first = new Line("boot");
    call("a", true);
    first.lose();
    entity.run(new DeviceEntity.CancelCall("a"));

    assertThat(new Line("boot").kinds()).contains(Frame.KindCase.CANCEL);
  }

  @Test
  void a_second_process_is_refused_while_the_first_answers() {
    var first = new Line("boot");
    var second = new Line("copy");
    first.answer(first.sent.getLast().getStatusQuery().getId());

    assertThat(second.sent)
        .singleElement()
        .satisfies(frame -> assertThat(frame.getGoodbye().getCode()).isEqualTo("DUPLICATE_DEVICE"));
    assertThat(first.closed).isFalse();
  }

  @Test
  void a_restarted_device_replaces_a_link_that_no_longer_answers() {
    var first = new Line("boot");
    var second = new Line("new boot");
    pass(DeviceEntity.PROOF_LIMIT);
    first.lose();

    assertThat(first.closed).isTrue();
    assertThat(second.kinds()).containsExactly(Frame.KindCase.WELCOME);
    assertThat(presence.isOnline("laptop")).isTrue();
  }

  @Test
  void a_process_that_was_not_admitted_cannot_answer_calls() {
    var first = new Line("boot");
    Delivery read = call("a", false);
    new Line("copy").answer("a");
    assertThat(read.reply()).isNotDone();

    first.answer("a");
    assertThat(outcome(read)).isEqualTo("OK");
  }

  @Test
  void past_the_cap_of_open_calls_a_caller_hears_busy() {
    var line = new Line("boot");
    IntStream.range(0, OpenCalls.MAX).forEach(i -> call("call" + i, false));
    assertThat(outcome(call("one more", false))).isEqualTo("BUSY");

    line.answer("call0");
    assertThat(call("now there is room", false).reply()).isNotDone();
  }

  private Delivery call(String id, boolean changes) {
    var delivery =
        new Delivery(
            Call.newBuilder().setId(id).build(),
            changes,
            nanos.get() + DEADLINE.toNanos(),
            _ -> {},
            new CompletableFuture<>());
    entity.run(new DeviceEntity.Deliver(delivery));
    return delivery;
  }

  private void pass(Duration time) {
    nanos.addAndGet(time.toNanos());
    entity.run(new DeviceEntity.Sweep());
  }

  private static String outcome(Delivery delivery) {
    assertThat(delivery.reply()).isDone();
    return AuditedCall.outcomeOf(delivery.reply().join());
  }
}
