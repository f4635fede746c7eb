package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.gateway.sharding.Delivery;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Puts an action on its way to its device, under the gateway's profile and reply deadline. */
public record Dispatch(DeviceRouter router, Profile profile, Duration replyWithin) {
  private static final Duration MAX_TRAVEL = Duration.ofSeconds(2);

  /** One attempt at an action, from when it arrived. */
  public record Attempt(
      String id,
      Action action,
      boolean structured,
      boolean oneOfMany,
      Consumer<String> progress,
      long startNanos) {}

  public CompletableFuture<Reply> send(Attempt attempt, List<String> approvedRisks) {
    Action action = attempt.action();
    long deadline = attempt.startNanos() + replyWithin.toNanos();
    // The device must answer early enough for its answer to get here.
    long travel = Math.min(MAX_TRAVEL.toNanos(), replyWithin.toNanos() / 4);
    Call call =
        Call.newBuilder()
            .setId(attempt.id())
            .setTool(action.tool().name())
            .setArguments(action.arguments())
            .setCallerId(action.caller().id())
            .setCallerName(action.caller().name())
            .setReplyWithinMillis(
                (int) Math.max(0, (deadline - travel - System.nanoTime()) / 1_000_000))
            .setStructured(attempt.structured())
            .setOneOfMany(attempt.oneOfMany())
            .setProfile(Names.of(profile))
            .addAllApprovedRisks(approvedRisks)
            .build();
    var reply = new CompletableFuture<Reply>();
    router.deliver(
        action.target().name(),
        new Delivery(call, action.tool().effect().changes(), deadline, attempt.progress(), reply));
    return reply;
  }
}
