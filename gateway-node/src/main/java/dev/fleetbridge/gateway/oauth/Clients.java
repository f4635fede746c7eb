package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Sha256;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** The OAuth clients table. Anyone may register, so those never approved are few and lapse. */
public record Clients(Store store) {
  static final int MAX_PER_MINUTE = 60;

  /** At the full rate, a client still has a quarter of an hour to be approved. */
  private static final int MAX_UNAPPROVED = 1000;

  private static final Duration UNAPPROVED_LIFE = Duration.ofDays(1);
  private static final int ID_BYTES = 12;
  private static final int SECRET_BYTES = 24;

  public static String newId() {
    return "client_" + Secrets.hex(ID_BYTES);
  }

  public static String newSecret() {
    return "fbs_" + Secrets.hex(SECRET_BYTES);
  }

  /** Adds a client that registered itself. */
  public void register(Client client, @Nullable String secret) {
    Instant now = client.createdAt();
    // Read first, so that a flood never queues up in front of the gateway's own writes.
    if (store.read(database -> unapprovedSince(database, now.minusSeconds(60))) >= MAX_PER_MINUTE) {
      throw OAuthFault.tooOften("Too many clients are registering. Try again in a minute.");
    }
    store.transact(
        database -> {
          database.execute(
              "DELETE FROM oauth_clients WHERE approved_at IS NULL AND (created_at < ? OR id NOT IN (SELECT id FROM oauth_clients WHERE approved_at IS NULL ORDER BY created_at DESC LIMIT ?))",
              now.minus(UNAPPROVED_LIFE).toEpochMilli(),
              MAX_UNAPPROVED - 1);
          return insert(database, client, secret);
        });
  }

  /** Adds a client of the owner's, which never lapses. */
  public void add(Client client, @Nullable String secret) {
    store.transact(
        database -> {
          insert(database, client, secret);
          return markApproved(database, client, client.createdAt());
        });
  }

  /** Keeps a client for good, since some never register again. False if it has gone. */
  static boolean approve(Handle database, Client client, Instant now) {
    if (client.kind() == Client.Kind.DOCUMENT) {
      insert(database, client, null);
    }
    return markApproved(database, client, now);
  }

  private static boolean markApproved(Handle database, Client client, Instant now) {
    return database.execute(
            "UPDATE oauth_clients SET approved_at = COALESCE(approved_at, ?) WHERE id = ?",
            now.toEpochMilli(),
            client.id())
        > 0;
  }

  private static int insert(Handle database, Client client, @Nullable String secret) {
    return database
        .createUpdate(
            "INSERT INTO oauth_clients (id, name, kind, redirect_uris, secret_hash, created_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name, redirect_uris = excluded.redirect_uris")
        .bind(0, client.id())
        .bind(1, client.name())
        .bind(2, Names.of(client.kind()))
        .bind(3, String.join(" ", client.redirectUris()))
        .bind(4, secret == null ? null : Sha256.hex(secret))
        .bind(5, client.createdAt().toEpochMilli())
        .execute();
  }

  private static int unapprovedSince(Handle database, Instant since) {
    return database
        .select(
            "SELECT COUNT(*) FROM oauth_clients WHERE approved_at IS NULL AND created_at > ?",
            since.toEpochMilli())
        .mapTo(int.class)
        .one();
  }

  public Optional<Client> find(String id) {
    return select(id, (row, _) -> clientOf(row));
  }

  /** A client that was given a secret must show it, and one that was not must show none. */
  public void authenticate(String id, @Nullable String secret) {
    String shown = secret == null ? "" : Sha256.hex(secret);
    if (select(id, (row, _) -> Objects.toString(row.getString("secret_hash"), ""))
        .filter(shown::equals)
        .isEmpty()) {
      throw new OAuthFault(
          401, "invalid_client", "The client is unknown, or its secret is wrong. Register again.");
    }
  }

  private <T> Optional<T> select(String id, RowMapper<T> mapper) {
    return id.indexOf('\0') >= 0
        ? Optional.empty()
        : store.read(
            database ->
                database
                    .select("SELECT * FROM oauth_clients WHERE id = ?", id)
                    .map(mapper)
                    .findOne());
  }

  /** Newest first. */
  public List<Client> all() {
    return store.read(
        database ->
            database
                .createQuery("SELECT * FROM oauth_clients ORDER BY created_at DESC, id")
                .map((row, _) -> clientOf(row))
                .list());
  }

  /** Its grants end with it. */
  public boolean revoke(String id) {
    return store.revise(
        database -> {
          Grants.end(database, "client_id = ?", id);
          return database.execute("DELETE FROM oauth_clients WHERE id = ?", id) > 0;
        });
  }

  private static Client clientOf(ResultSet row) throws SQLException {
    return new Client(
        row.getString("id"),
        row.getString("name"),
        Names.choose(Client.Kind.class, row.getString("kind"), "kind of client"),
        List.of(row.getString("redirect_uris").split(" ", -1)),
        Instant.ofEpochMilli(row.getLong("created_at")),
        Rows.timeIn(row, "approved_at"));
  }
}
