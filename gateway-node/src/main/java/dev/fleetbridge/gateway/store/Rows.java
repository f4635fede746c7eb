package dev.fleetbridge.gateway.store;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What every table needs in order to read and write its rows, on either database. */
public final class Rows {
  private Rows() {}

  /** Whether the query finds any. */
  public static boolean exist(Handle database, String query, Object... arguments) {
    return database.select(query, arguments).map((_, _) -> true).findFirst().isPresent();
  }

  /** A time that is stored as milliseconds, or as NULL. */
  public static @Nullable Instant timeIn(ResultSet row, String column) throws SQLException {
    long millis = row.getLong(column);
    return row.wasNull() ? null : Instant.ofEpochMilli(millis);
  }

  public static <T> T recordIn(String json, Class<T> record) {
    return Shapes.read(record, Json.parse(json));
  }

  /** PostgreSQL cannot store a NUL in text. */
  public static String storable(String text) {
    return text.replace('\0', '\uFFFD');
  }
}
