package dev.fleetbridge.gateway.store;

import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Owner;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;

/**
 * A caller. Its id is never reused, so a new token inherits nothing from an old one of its name.
 */
public record Token(String id, String name, Grant grant, Instant createdAt) {
  /** Whom {@code call} and {@code stdio} act as when given no token. */
  public static final Token BUILT_IN =
      new Token("built-in", "built-in", Grant.DEFAULT, Instant.EPOCH);

  /** Whom the dashboard acts as on devices. No secret stands for it. */
  public static final Token OWNER =
      new Token(Owner.CALLER, Owner.CALLER, Grant.DEFAULT, Instant.EPOCH);

  /** Reads a row of tokens or of OAuth grants. */
  public static Token of(ResultSet row) throws SQLException {
    return new Token(
        row.getString("id"),
        row.getString("name"),
        Rows.recordIn(row.getString("access"), Grant.class),
        Instant.ofEpochMilli(row.getLong("created_at")));
  }
}
