package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Issues, rotates and revokes the tokens of grants. Only hashes are stored.
 *
 * <p>A refresh token starts with a secret that its whole family shares, so one that was replaced
 * long ago is recognised without a row of its own. The next pair is derived from the token and a
 * salt, so a replay within the grace can be given that same pair.
 *
 * @param resource the URL for which this gateway issues tokens
 */
public record TokenMint(
    Store store, AuditLog audit, String resource, Lifetimes lifetimes, InstantSource clock) {
  public static final String ACCESS_PREFIX = "fba_";

  /** No token's name has a colon, so a grant never passes for one. */
  public static final String NAME_PREFIX = "oauth:";

  static final int MAX_PAIRS = 32;

  private static final String REFRESH_PREFIX = "fbr_";
  private static final int FAMILY_BYTES = 16;
  private static final int FAMILY_CHARS = REFRESH_PREFIX.length() + 2 * FAMILY_BYTES;
  private static final int SALT_BYTES = 32;
  private static final int ID_BYTES = 8;
  private static final int NAME_ID_CHARS = 8;
  private static final int MAX_SLUG_CHARS = 24;

  /** How long an access token, an unused refresh token and a replaced one last. */
  public record Lifetimes(Duration access, Duration refresh, Duration grace) {}

  /** What a client is handed. */
  public record Pair(Token caller, String access, String refresh, Instant expiresAt) {
    @Override
    public String toString() {
      return "tokens of " + caller.name();
    }
  }

  /** No pair means that the grant was ended, which must be committed before it is reported. */
  record Outcome(@Nullable Pair pair) {
    Pair pairOr(String why) {
      if (pair == null) {
        throw OAuthFault.invalidGrant(why + " Its grant is revoked.");
      }
      return pair;
    }
  }

  private record Row(Instant expiresAt, long usedAt, @Nullable String salt) {}

  Pair begin(Handle database, Consent consent, String clientName) {
    Instant now = clock.instant();
    String id = Secrets.hex(ID_BYTES);
    var caller = new Token(id, nameOf(clientName, id), consent.grant(), now);
    String family = REFRESH_PREFIX + Secrets.hex(FAMILY_BYTES);
    Grants.end(database, "expires_at <= ?", now.toEpochMilli());
    database.execute(
        "INSERT INTO oauth_grants (id, name, client_id, access, resource, family_hash, created_at, refreshed_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0)",
        id,
        caller.name(),
        consent.clientId(),
        Json.text(consent.grant()),
        resource,
        Sha256.hex(family),
        now.toEpochMilli());
    return issue(database, caller, family, Secrets.hex(SALT_BYTES));
  }

  private static String nameOf(String clientName, String id) {
    String slug = clientName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String cut = slug.substring(0, Math.min(slug.length(), MAX_SLUG_CHARS)) + "-";
    return NAME_PREFIX + cut.replaceAll("^-+|-(?=-)", "") + id.substring(0, NAME_ID_CHARS);
  }

  public Pair refresh(String refreshToken, String clientId) {
    // Read first, so that a stranger never causes a write.
    store.read(database -> grantOf(database, refreshToken, clientId));
    return store
        .revise(
            database -> rotate(database, grantOf(database, refreshToken, clientId), refreshToken))
        .pairOr("The refresh token was replaced already.");
  }

  private Outcome rotate(Handle database, Token caller, String refreshToken) {
    long graceBegan = clock.millis() - lifetimes.grace().toMillis();
    Row row = rowOf(database, refreshToken).orElse(null);
    if (row == null || (row.salt() != null && row.usedAt() <= graceBegan)) {
      return endStolen(database, caller.id(), "a replaced refresh token");
    }
    if (row.salt() != null) {
      return new Outcome(newestAfter(database, caller, refreshToken, row.salt()));
    }
    database.execute(
        "DELETE FROM oauth_tokens WHERE grant_id = ? AND used_at <= ?", caller.id(), graceBegan);
    if (pairsOf(database, caller) >= MAX_PAIRS) {
      throw OAuthFault.tooOften("This grant is refreshed too often. Use its access token.");
    }
    String salt = Secrets.hex(SALT_BYTES);
    database.execute(
        "UPDATE oauth_tokens SET used_at = ?, salt = ? WHERE refresh_hash = ?",
        clock.millis(),
        salt,
        Sha256.hex(refreshToken));
    return new Outcome(issue(database, caller, refreshToken, salt));
  }

  /** A successor that has been replaced in its turn would end the grant at its next use. */
  private Pair newestAfter(Handle database, Token caller, String used, String salt) {
    String next = refreshAfter(used, salt);
    Row row =
        rowOf(database, next)
            .orElseThrow(() -> OAuthFault.invalidGrant("The refresh token was replaced already."));
    return row.salt() == null
        ? new Pair(caller, accessAfter(used, salt), next, row.expiresAt())
        : newestAfter(database, caller, next, row.salt());
  }

  private Pair issue(Handle database, Token caller, String previous, String salt) {
    Instant now = clock.instant();
    var pair =
        new Pair(
            caller,
            accessAfter(previous, salt),
            refreshAfter(previous, salt),
            now.plus(lifetimes.access()).truncatedTo(ChronoUnit.MILLIS));
    database.execute(
        "INSERT INTO oauth_tokens (refresh_hash, access_hash, grant_id, expires_at) VALUES (?, ?, ?, ?)",
        Sha256.hex(pair.refresh()),
        Sha256.hex(pair.access()),
        caller.id(),
        pair.expiresAt().toEpochMilli());
    database.execute(
        "UPDATE oauth_grants SET refreshed_at = ?, expires_at = ? WHERE id = ?",
        now.toEpochMilli(),
        now.plus(lifetimes.refresh()).toEpochMilli(),
        caller.id());
    return pair;
  }

  private static String accessAfter(String previous, String salt) {
    return ACCESS_PREFIX + Sha256.hmacHex(salt, "access " + previous);
  }

  private static String refreshAfter(String previous, String salt) {
    return familyOf(previous) + Sha256.hmacHex(salt, "refresh " + previous);
  }

  private static String familyOf(String refreshToken) {
    return refreshToken.substring(0, Math.min(refreshToken.length(), FAMILY_CHARS));
  }

  Outcome endStolen(Handle database, String grantId, String what) {
    if (Grants.end(database, "id = ?", grantId) > 0) {
      audit.note(
          AuditRecord.event("grant_revoked", null, grantId + ": " + what + " was used again"));
    }
    return new Outcome(null);
  }

  /** Ends the grant of either kind of token, if it is this client's (RFC 7009). */
  public void revoke(String token, String clientId) {
    Optional<String> grantId =
        store.read(
            database ->
                database
                    .select(
                        "SELECT id FROM oauth_grants WHERE client_id = ? AND (family_hash = ? OR id IN (SELECT grant_id FROM oauth_tokens WHERE access_hash = ?))",
                        clientId,
                        Sha256.hex(familyOf(token)),
                        Sha256.hex(token))
                    .mapTo(String.class)
                    .findOne());
    if (grantId.isPresent() && new Grants(store).revoke(grantId.get())) {
      audit.note(AuditRecord.event("grant_revoked", null, grantId.get() + ": by its client"));
    }
  }

  private Token grantOf(Handle database, String refreshToken, String clientId) {
    return database
        .select(
            "SELECT * FROM oauth_grants WHERE family_hash = ? AND client_id = ? AND resource = ? AND expires_at > ?",
            Sha256.hex(familyOf(refreshToken)),
            clientId,
            resource,
            clock.millis())
        .map((row, _) -> Token.of(row))
        .findOne()
        .orElseThrow(
            () -> OAuthFault.invalidGrant("The refresh token is unknown, expired or revoked."));
  }

  private static Optional<Row> rowOf(Handle database, String refreshToken) {
    return database
        .select("SELECT * FROM oauth_tokens WHERE refresh_hash = ?", Sha256.hex(refreshToken))
        .map(
            (row, _) ->
                new Row(
                    Instant.ofEpochMilli(row.getLong("expires_at")),
                    row.getLong("used_at"),
                    row.getString("salt")))
        .findOne();
  }

  private static int pairsOf(Handle database, Token caller) {
    return database
        .select("SELECT COUNT(*) FROM oauth_tokens WHERE grant_id = ?", caller.id())
        .mapTo(int.class)
        .one();
  }
}
