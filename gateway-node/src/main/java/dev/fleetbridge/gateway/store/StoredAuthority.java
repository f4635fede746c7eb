package dev.fleetbridge.gateway.store;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A row of the authorities table.
 *
 * @param sealedKey its private key, which only a holder of the fleet key can open
 * @param retiresAt null for the one that signs
 */
public record StoredAuthority(
    String pin, String certificate, String sealedKey, @Nullable Instant retiresAt) {

  /** Adds this one, unless there is one already. */
  public void addAsFirst(Store store) {
    store.revise(database -> all(database).isEmpty() && insert(database));
  }

  /** Makes this the one that signs. Every other is trusted until that time at the latest. */
  public void addAsSuccessor(Store store, Instant now, Instant othersRetireAt) {
    long at = othersRetireAt.toEpochMilli();
    store.revise(
        database -> {
          database.execute("DELETE FROM authorities WHERE retires_at <= ?", now.toEpochMilli());
          database.execute(
              "UPDATE authorities SET retires_at = ? WHERE retires_at IS NULL OR retires_at > ?",
              at,
              at);
          return insert(database);
        });
  }

  private boolean insert(Handle database) {
    return database.execute(
            "INSERT INTO authorities (pin, certificate, sealed_key) VALUES (?, ?, ?)",
            pin,
            certificate,
            sealedKey)
        == 1;
  }

  static List<StoredAuthority> all(Handle database) {
    return database
        .createQuery("SELECT * FROM authorities")
        .map(
            (row, _) ->
                new StoredAuthority(
                    row.getString("pin"),
                    row.getString("certificate"),
                    row.getString("sealed_key"),
                    Rows.timeIn(row, "retires_at")))
        .list();
  }
}
