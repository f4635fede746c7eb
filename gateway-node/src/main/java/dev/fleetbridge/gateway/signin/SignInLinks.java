package dev.fleetbridge.gateway.signin;

import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import java.time.Duration;
import java.time.InstantSource;

/** Links that sign the owner in. Each works once, on any gateway of the fleet. */
public record SignInLinks(Store store, InstantSource clock) {
  public static final Duration LIFETIME = Duration.ofMinutes(10);
  public static final String PATH = "/dashboard/sign-in";

  /** The secret is in the fragment, which reaches no proxy's log and no link preview. */
  public String create(String origin) {
    String secret = Secrets.hex(24);
    store.transact(
        database -> {
          database.execute("DELETE FROM owner_links WHERE expires_at <= ?", clock.millis());
          return database.execute(
              "INSERT INTO owner_links (secret_hash, expires_at) VALUES (?, ?)",
              Sha256.hex(secret),
              clock.millis() + LIFETIME.toMillis());
        });
    return origin + PATH + "#" + secret;
  }

  public void spend(String secret) {
    String hash = Sha256.hex(secret);
    // A stranger's guess is only read, so it never queues with the fleet's writes.
    boolean spent =
        store.read(
                database ->
                    Rows.exist(database, "SELECT 1 FROM owner_links WHERE secret_hash = ?", hash))
            && store.transact(
                    database ->
                        database.execute(
                            "DELETE FROM owner_links WHERE secret_hash = ? AND expires_at > ?",
                            hash,
                            clock.millis()))
                > 0;
    if (!spent) {
      throw new Refusal(
          ErrorCode.UNAUTHORIZED,
          "This link has been used, or has expired.",
          "Run `fleetbridge dashboard` for a new one.");
    }
  }
}
