package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.Grant;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** What the owner has consented to, as the owner sees and revokes it. */
public record Grants(Store store) {

  /**
   * One consent. It is a caller of its own, like a token.
   *
   * @param name what the audit log and approvals call it
   * @param grant as it was given, before the config's caps
   * @param expiresAt when it ends unless its client refreshes it
   */
  public record Entry(
      String id,
      String name,
      String clientId,
      String clientName,
      Grant grant,
      Instant createdAt,
      Instant refreshedAt,
      Instant expiresAt) {}

  /** Newest first. */
  public List<Entry> all(Instant now) {
    return store.read(
        database ->
            database
                .select(
                    "SELECT g.*, c.name AS client_name FROM oauth_grants g JOIN oauth_clients c ON c.id = g.client_id WHERE g.expires_at > ? ORDER BY g.created_at DESC, g.id",
                    now.toEpochMilli())
                .map(
                    (row, _) -> {
                      Token caller = Token.of(row);
                      return new Entry(
                          caller.id(),
                          caller.name(),
                          row.getString("client_id"),
                          row.getString("client_name"),
                          caller.grant(),
                          caller.createdAt(),
                          Instant.ofEpochMilli(row.getLong("refreshed_at")),
                          Instant.ofEpochMilli(row.getLong("expires_at")));
                    })
                .list());
  }

  public boolean revoke(String idOrName) {
    return store.revise(database -> end(database, "? IN (id, name)", idOrName)) > 0;
  }

  /** Codes go too, since each is a grant on its way. Returns how many grants there were. */
  public int revokeAll() {
    return store.revise(
        database -> {
          database.execute("DELETE FROM oauth_codes");
          return end(database, "1 = 1");
        });
  }

  /** Deletes the grants that meet a condition, with their tokens and approvals. */
  static int end(Handle database, String condition, Object... arguments) {
    database.execute(
        "DELETE FROM approvals WHERE caller_id IN (SELECT id FROM oauth_grants WHERE %s)"
            .formatted(condition),
        arguments);
    return database.execute("DELETE FROM oauth_grants WHERE " + condition, arguments);
  }
}
