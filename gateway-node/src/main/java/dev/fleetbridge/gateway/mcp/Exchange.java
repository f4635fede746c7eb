package dev.fleetbridge.gateway.mcp;

import dev.fleetbridge.protocol.mcp.RpcResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The handling of one message.
 *
 * @param response empty if none is owed: for a notification, or a request that was cancelled
 * @param cancel stops the work, for when the client has gone
 */
public record Exchange(CompletableFuture<Optional<RpcResponse>> response, Runnable cancel) {

  static Exchange of(RpcResponse response) {
    return new Exchange(CompletableFuture.completedFuture(Optional.of(response)), () -> {});
  }

  static Exchange silent() {
    return new Exchange(CompletableFuture.completedFuture(Optional.empty()), () -> {});
  }
}
