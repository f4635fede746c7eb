package dev.fleetbridge.gateway.signin;

import dev.fleetbridge.gateway.enrollment.FleetKey;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.security.GeneralSecurityException;
import java.text.Normalizer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jdbi.v3.core.Handle;

/**
 * Signing in from afar: a passphrase and an authenticator's code, always both. Failures are counted
 * in the store, for all gateways and all addresses together.
 */
public record Passphrase(Store store, FleetKey key, InstantSource clock, int iterations) {
  static final int MIN_CHARS = 12;
  static final int FREE_TRIES = 5;
  private static final Duration FIRST_LOCK = Duration.ofMinutes(1);
  private static final Duration LONGEST_LOCK = Duration.ofHours(1);

  /** OWASP's figure for PBKDF2-HMAC-SHA256. */
  private static final int ITERATIONS = 600_000;

  private record Row(
      String salt, int iterations, String hash, String sealedTotp, int failures, long lockedTill) {}

  public Passphrase(Store store, FleetKey key, InstantSource clock) {
    this(store, key, clock, ITERATIONS);
  }

  public boolean isSet() {
    return store.read(Passphrase::row).isPresent();
  }

  /** The code shows that the owner's app has the key. */
  public void set(String passphrase, Totp totp, String code) {
    if (passphrase.codePointCount(0, passphrase.length()) < MIN_CHARS) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The passphrase is too short.",
          "Use at least " + MIN_CHARS + " characters.");
    }
    long step =
        totp.stepOf(code, clock.instant())
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.INVALID_ARGUMENT,
                        "That is not the code for this key.",
                        "Enter the six digits that the app shows now, and check the gateway's clock."));
    String salt = Secrets.hex(16);
    String hash = stretch(passphrase, salt, iterations);
    String sealed = key.seal(totp.secret());
    store.transact(
        database -> {
          database.execute("DELETE FROM owner_passphrase");
          return database.execute(
              "INSERT INTO owner_passphrase (salt, iterations, hash, sealed_totp, last_step, failures, locked_till) VALUES (?, ?, ?, ?, ?, 0, 0)",
              salt,
              iterations,
              hash,
              sealed,
              step);
        });
  }

  public void remove() {
    store.transact(database -> database.execute("DELETE FROM owner_passphrase"));
  }

  /** Refuses without saying which of the two was wrong. */
  public void check(String passphrase, String code) {
    // While it is locked, a try is refused by a read, and never queues with the fleet's writes.
    store.read(this::unlocked);
    Row row = store.transact(this::countAsFailed);
    boolean known = Secrets.areEqual(stretch(passphrase, row.salt(), row.iterations()), row.hash());
    OptionalLong step = new Totp(key.open(row.sealedTotp())).stepOf(code, clock.instant());
    if (!known || step.isEmpty() || !spend(row, step.getAsLong())) {
      throw new Refusal(
          ErrorCode.UNAUTHORIZED,
          "The passphrase or the code is wrong.",
          "A code works once. Wait for the next one, and try again.");
    }
  }

  /** A try counts before it is judged, so that many at once cannot outrun the lock. */
  private Row countAsFailed(Handle database) {
    Row row = unlocked(database);
    int beyond = row.failures() + 1 - FREE_TRIES;
    long lock =
        beyond < 0
            ? 0
            : Math.min(FIRST_LOCK.toMillis() << Math.min(beyond, 16), LONGEST_LOCK.toMillis());
    database.execute(
        "UPDATE owner_passphrase SET failures = failures + 1, locked_till = ?",
        lock == 0 ? 0 : clock.millis() + lock);
    return row;
  }

  private boolean spend(Row row, long step) {
    return store.transact(
            database ->
                database.execute(
                    "UPDATE owner_passphrase SET last_step = ?, failures = 0, locked_till = 0 WHERE last_step < ? AND hash = ?",
                    step,
                    step,
                    row.hash()))
        == 1;
  }

  private Row unlocked(Handle database) {
    Row row =
        row(database)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.UNAUTHORIZED,
                        "Signing in by passphrase is off.",
                        "Run `fleetbridge dashboard` on the gateway, and turn it on under Settings."));
    long left = row.lockedTill() - clock.millis();
    if (left > 0) {
      throw new Refusal(
          ErrorCode.BUSY,
          "After too many failures, signing in by passphrase is locked for "
              + Math.ceilDiv(left, 60_000)
              + " min.",
          "Wait, or run `fleetbridge dashboard` on the gateway for a link.");
    }
    return row;
  }

  private static Optional<Row> row(Handle database) {
    return database
        .createQuery("SELECT * FROM owner_passphrase")
        .map(
            (row, _) ->
                new Row(
                    row.getString("salt"),
                    row.getInt("iterations"),
                    row.getString("hash"),
                    row.getString("sealed_totp"),
                    row.getInt("failures"),
                    row.getLong("locked_till")))
        .findOne();
  }

  /** Keyboards compose one letter in different ways, so the text is normalised first. */
  private static String stretch(String passphrase, String salt, int iterations) {
    var spec =
        new PBEKeySpec(
            Normalizer.normalize(passphrase, Normalizer.Form.NFKC).toCharArray(),
            HexFormat.of().parseHex(salt),
            iterations,
            256);
    try {
      return HexFormat.of()
          .formatHex(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(spec)
                  .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has PBKDF2", e);
    }
  }
}
