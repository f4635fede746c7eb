package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Authorization codes, each good once. */
public record Codes(Store store, TokenMint mint, InstantSource clock) {
  static final Duration LIFE = Duration.ofMinutes(5);

  private static final int CODE_BYTES = 24;

  private record Stored(Consent consent, String clientName, @Nullable String spentOn) {}

  public String issue(Client client, Consent consent) {
    String code = "fbc_" + Secrets.hex(CODE_BYTES);
    Instant now = clock.instant();
    return store.transact(
        database -> {
          if (!Clients.approve(database, client, now)) {
            throw OAuthFault.of("unauthorized_client", "The client was removed just now.");
          }
          database.execute("DELETE FROM oauth_codes WHERE expires_at <= ?", now.toEpochMilli());
          database.execute(
              "INSERT INTO oauth_codes (code_hash, client_id, redirect_uri, challenge, access, resource, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
              Sha256.hex(code),
              consent.clientId(),
              consent.redirectUri(),
              consent.challenge(),
              Json.text(consent.grant()),
              consent.resource(),
              now.plus(LIFE).toEpochMilli());
          return code;
        });
  }

  /**
   * Turns a code into a grant. A second use ends that grant, since one of the two users stole it.
   *
   * @param redirectUri null from an OAuth 2.1 client, for which PKCE does this check's work
   */
  public TokenMint.Pair redeem(
      String code, String clientId, @Nullable String redirectUri, String challenge) {
    Consent consent = store.read(database -> find(database, code)).consent();
    if (!consent.clientId().equals(clientId)
        || !consent.challenge().equals(challenge)
        || !consent.resource().equals(mint.resource())
        || (redirectUri != null && !consent.redirectUri().equals(redirectUri))) {
      throw OAuthFault.invalidGrant(
          "The client, code_verifier, redirect_uri or resource is not the one that the code was issued for.");
    }
    return store.revise(database -> spend(database, code)).pairOr("The code was used already.");
  }

  private TokenMint.Outcome spend(Handle database, String code) {
    Stored stored = find(database, code);
    if (stored.spentOn() != null) {
      return mint.endStolen(database, stored.spentOn(), "its code");
    }
    TokenMint.Pair pair = mint.begin(database, stored.consent(), stored.clientName());
    database.execute(
        "UPDATE oauth_codes SET grant_id = ? WHERE code_hash = ?",
        pair.caller().id(),
        Sha256.hex(code));
    return new TokenMint.Outcome(pair);
  }

  private Stored find(Handle database, String code) {
    return database
        .select(
            "SELECT k.*, c.name FROM oauth_codes k JOIN oauth_clients c ON c.id = k.client_id WHERE code_hash = ? AND expires_at > ?",
            Sha256.hex(code),
            clock.millis())
        .map(
            (row, _) ->
                new Stored(
                    new Consent(
                        row.getString("client_id"),
                        row.getString("redirect_uri"),
                        row.getString("challenge"),
                        Rows.recordIn(row.getString("access"), Grant.class),
                        row.getString("resource")),
                    row.getString("name"),
                    row.getString("grant_id")))
        .findOne()
        .orElseThrow(() -> OAuthFault.invalidGrant("The code is unknown, or has expired."));
  }
}
