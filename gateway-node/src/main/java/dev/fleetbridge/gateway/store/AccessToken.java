package dev.fleetbridge.gateway.store;

import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * What an OAuth access token stands for.
 *
 * @param caller its grant, as the owner gave it
 * @param resource the only URL at which it is good
 */
public record AccessToken(Token caller, String resource, Instant expiresAt) {
  static Map<String, AccessToken> bySecretHash(Handle database) {
    return database
        .createQuery(
            "SELECT g.id, g.name, g.access, g.resource, g.created_at, t.access_hash, t.expires_at FROM oauth_tokens t JOIN oauth_grants g ON g.id = t.grant_id")
        .map(
            (row, _) ->
                Map.entry(
                    row.getString("access_hash"),
                    new AccessToken(
                        Token.of(row),
                        row.getString("resource"),
                        Instant.ofEpochMilli(row.getLong("expires_at")))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
