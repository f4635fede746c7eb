package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import java.util.concurrent.CompletableFuture;

/**
 * One call on its way to a device.
 *
 * @param deadlineNanos when, by {@link System#nanoTime}, the caller must have an answer
 * @param reply is completed once, whatever happens
 */
public record Delivery(
    Call call,
    boolean changes,
    long deadlineNanos,
    Audience audience,
    CompletableFuture<Reply> reply) {

  public String id() {
    return call.getId();
  }

  void fail(Problem problem) {
    reply.complete(problem.toReply(id()));
  }

  /** What the caller is told when the call was sent and no answer will come. */
  Problem unanswered(String device, String because) {
    return changes
        ? new Problem(
            ErrorCode.OUTCOME_UNKNOWN,
            "%s %s before it answered. The call may have run.".formatted(device, because),
            "Do not simply repeat it. When the device is back, call get_call_result with call_id %s, or check whether it took effect."
                .formatted(id()))
        : new Problem(
            ErrorCode.DEVICE_OFFLINE,
            "%s %s before it answered.".formatted(device, because),
            "The call changes nothing, so try it again in a moment.");
  }

  static Problem busy(String device) {
    return new Problem(
        ErrorCode.BUSY,
        device + " cannot take another call just now, so nothing ran.",
        "Wait for an earlier call to finish, then try again.");
  }

  static Problem notSent(String because) {
    return new Problem(ErrorCode.NOT_RUN, because + ", so the call was not sent.", "Try again.");
  }

  static Problem cancelledUnsent() {
    return new Problem(
        ErrorCode.CANCELLED,
        "The call was cancelled before it was sent.",
        "Call again if it is still wanted.");
  }
}
