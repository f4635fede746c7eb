package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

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
    Consumer<String> progress,
    CompletableFuture<Reply> reply) {

  public String id() {
    return call.getId();
  }

  void fail(Problem problem) {
    reply.complete(problem.toReply(id()));
  }
}
