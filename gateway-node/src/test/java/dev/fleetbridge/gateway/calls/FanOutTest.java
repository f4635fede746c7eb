package dev.fleetbridge.gateway.calls;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.fleet.GetSystemInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FanOutTest {
  private final Map<String, CompletableFuture<Reply>> started = new LinkedHashMap<>();
  private final List<String> cancelled = new ArrayList<>();

  @Test
  void only_so_many_run_at_once_and_each_answer_lets_the_next_start() {
    var _ = fanOut(1000).start();
    assertThat(started).hasSize(FanOut.WIDTH);

    answer("d0", "ok");

    assertThat(started).hasSize(FanOut.WIDTH + 1);
  }

  @Test
  void thousands_of_calls_that_fail_at_once_are_one_group() {
    var fanOut =
        new FanOut(
            attempts(4000),
            attempt ->
                OpenCall.answered(
                    Presence.offline(attempt.action().target().name()).toReply(attempt.id())));

    Reply reply = Grouping.of("gateway_id", fanOut.start().join(), false);

    assertThat(reply.getFailure().getMessage())
        .contains("4000 devices: 0 succeeded", "d0, d1, ", "d3999\n")
        .containsOnlyOnce("It is not connected");
  }

  @Test
  void a_slow_device_is_named_with_its_call_id_and_does_not_hold_up_the_rest() {
    var done = fanOut(3).start();
    answer("d0", "same");
    answer("d2", "same");

    assertThat(Grouping.of("gateway_id", done.join(), false).getBody().toStringUtf8())
        .contains(
            "3 devices: 2 succeeded",
            "== d1\nSTILL_RUNNING",
            "call_id DEVICE_id",
            "== d0, d2\nsame");
  }

  @Test
  void cancelling_stops_those_that_run_and_starts_no_more() {
    FanOut fanOut = fanOut(FanOut.WIDTH + 1);
    var done = fanOut.start();

    fanOut.cancel();
    answer("d0", "ok");

    assertThat(cancelled).hasSize(FanOut.WIDTH);
    assertThat(done.join().get("d" + FanOut.WIDTH).getFailure().getCode()).isEqualTo("NOT_RUN");
    assertThat(started).hasSize(FanOut.WIDTH);
  }

  @Property(seed = "9", tries = 40)
  void the_reply_stays_bounded_and_says_what_it_left_out(@ForAll Random random) {
    var replies = new LinkedHashMap<String, Reply>();
    for (int i = random.nextInt(1, 300); i > 0; i--) {
      replies.put("d" + i, reply(i + "x".repeat(random.nextInt(1 << random.nextInt(16)))));
    }

    String text = Grouping.of("gateway_id", replies, false).getBody().toStringUtf8();

    assertThat(text.length()).isLessThan(Limits.REPLY_CHARS + 1000);
    assertThat(
            text.contains("left out")
                || replies.values().stream()
                    .allMatch(reply -> text.contains(reply.getBody().toStringUtf8())))
        .isTrue();
  }

  private FanOut fanOut(int devices) {
    return new FanOut(
        attempts(devices),
        attempt -> {
          String device = attempt.action().target().name();
          return new OpenCall(
              started.computeIfAbsent(device, _ -> new CompletableFuture<>()),
              () -> cancelled.add(device));
        });
  }

  private static List<Dispatch.Attempt> attempts(int devices) {
    return IntStream.range(0, devices)
        .mapToObj(
            i -> {
              var device =
                  new Device(
                      "d" + i,
                      "",
                      new Device.Terms(Set.of(), Map.of()),
                      Offer.getDefaultInstance(),
                      null,
                      null,
                      false);
              var action =
                  Action.of(
                      Token.BUILT_IN,
                      ToolCatalog.of(GetSystemInfo.class),
                      new GetSystemInfo(),
                      Json.object(),
                      device);
              return new Dispatch.Attempt("d" + i + "_id", action, false, true, _ -> {}, 0);
            })
        .toList();
  }

  private void answer(String device, String text) {
    started.get(device).complete(reply(text));
  }

  private static Reply reply(String text) {
    return Reply.newBuilder().setBody(ByteString.copyFromUtf8(text)).build();
  }
}
