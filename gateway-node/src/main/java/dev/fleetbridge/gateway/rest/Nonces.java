package dev.fleetbridge.gateway.rest;

import dev.fleetbridge.gateway.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * The nonces that have been used. They are in the store, so a replay fails on every gateway and
 * after a restart.
 */
final class Nonces {
  /** Twice the window, in case the gateways' clocks differ. */
  static final Duration KEPT = Signature.WINDOW.multipliedBy(2);

  private final Store store;
  private final InstantSource clock;
  private final AtomicLong sweptInSecond = new AtomicLong();

  Nonces(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /**
   * True for the first use only.
   *
   * @param durably whether that must hold after a power cut too, which costs a flush
   */
  boolean spend(String tokenId, Signature signature, boolean durably) {
    Function<Handle, Boolean> insert =
        database -> {
          sweep(database);
          return database.execute(
                  "INSERT INTO rest_nonces (token_id, nonce, expires_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                  tokenId,
                  signature.nonce(),
                  signature.time().plus(KEPT).toEpochMilli())
              > 0;
        };
    return durably ? store.transact(insert) : store.jot(insert);
  }

  private void sweep(Handle database) {
    long second = clock.instant().getEpochSecond();
    if (sweptInSecond.getAndSet(second) != second) {
      database.execute("DELETE FROM rest_nonces WHERE expires_at < ?", clock.millis());
    }
  }
}
