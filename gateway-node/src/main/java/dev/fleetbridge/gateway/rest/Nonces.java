package dev.fleetbridge.gateway.rest;

import dev.fleetbridge.gateway.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jdbi.v3.core.Handle;

/**
 * The nonces that have been used. They are in the store, so a replay fails on every gateway and
 * after a restart. Requests that wait together share one commit.
 */
final class Nonces {
  /** Twice the window, in case the gateways' clocks differ. */
  private static final Duration KEPT = Signature.WINDOW.multipliedBy(2);

  private static final int MAX_WAITING = 1024;

  private record Claim(String tokenId, Signature signature, CompletableFuture<Boolean> fresh) {}

  private final Store store;
  private final InstantSource clock;
  private final BlockingQueue<Claim> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final ReentrantLock committing = new ReentrantLock();

  Nonces(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /** True for the first use only. */
  boolean spend(String tokenId, Signature signature) {
    var claim = new Claim(tokenId, signature, new CompletableFuture<>());
    waiting.add(claim);
    committing.lock();
    try {
      if (!claim.fresh().isDone()) {
        commitWaiting();
      }
    } finally {
      committing.unlock();
    }
    return claim.fresh().join();
  }

  private void commitWaiting() {
    var claims = new ArrayList<Claim>();
    waiting.drainTo(claims);
    try {
      List<Boolean> fresh =
          store.transact(
              database -> {
                database.execute("DELETE FROM rest_nonces WHERE expires_at < ?", clock.millis());
                return claims.stream().map(claim -> insert(database, claim)).toList();
              });
      for (int i = 0; i < claims.size(); i++) {
        claims.get(i).fresh().complete(fresh.get(i));
      }
    } catch (RuntimeException failure) {
      claims.forEach(claim -> claim.fresh().completeExceptionally(failure));
    }
  }

  private static boolean insert(Handle database, Claim claim) {
    return database.execute(
            "INSERT INTO rest_nonces (token_id, nonce, expires_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            claim.tokenId(),
            claim.signature().nonce(),
            claim.signature().time().plus(KEPT).toEpochMilli())
        > 0;
  }
}
