package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.protocol.link.Reply;
import java.util.concurrent.CompletableFuture;

/** A call under way. Its reply always completes normally, if only with a failure. */
public record OpenCall(CompletableFuture<Reply> reply, Runnable cancel) {

  public static OpenCall answered(Reply reply) {
    return new OpenCall(CompletableFuture.completedFuture(reply), () -> {});
  }
}
