package dev.fleetbridge.gateway.calls;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What {@link CompletableFuture} lacks. */
public final class Futures {
  private Futures() {}

  /** The parts' results, in their order. */
  public static <T> CompletableFuture<List<T>> allOf(List<CompletableFuture<T>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture[]::new))
        .thenApply(_ -> parts.stream().map(CompletableFuture::join).toList());
  }
}
