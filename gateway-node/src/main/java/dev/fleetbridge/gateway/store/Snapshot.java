package dev.fleetbridge.gateway.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;

/**
 * A database's rows at one instant, in a form that fits SQLite and PostgreSQL alike.
 *
 * @param tables each an array of rows, and each row an object of text and whole numbers
 */
public record Snapshot(int schema, ObjectNode tables) {
  /** A table comes after those that it refers to. */
  static final List<String> TABLES =
      List.of(
          "tokens",
          "invites",
          "devices",
          "labels",
          "authorities",
          "gateways",
          "approvals",
          "approval_actions",
          "owner_links",
          "owner_sessions",
          "owner_passphrase",
          "join_requests",
          "oauth_clients",
          "oauth_grants",
          "oauth_tokens",
          "oauth_codes",
          "workspaces",
          "workspace_bindings",
          "workspace_entries",
          "memory_projects",
          "memories",
          "rest_nonces");

  private static final Pattern COLUMN = Pattern.compile("[a-z_]+");

  public static Snapshot of(Store store) {
    return store.transact(
        database -> {
          ObjectNode tables = Json.object();
          for (String table : TABLES) {
            tables
                .putArray(table)
                .addAll(
                    database
                        .createQuery("SELECT * FROM " + table)
                        .map((row, _) -> rowOf(row))
                        .list());
          }
          return new Snapshot(Store.SCHEMA_VERSION, tables);
        });
  }

  private static ObjectNode rowOf(ResultSet row) throws SQLException {
    ObjectNode values = Json.object();
    ResultSetMetaData columns = row.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      values.set(columns.getColumnName(column), Json.MAPPER.valueToTree(row.getObject(column)));
    }
    return values;
  }

  public boolean isEmpty() {
    return tables.valueStream().allMatch(JsonNode::isEmpty);
  }

  /**
   * Invites, approvals and refresh tokens are good once. A copy that came back later could be used
   * again.
   */
  public Snapshot withoutWhatIsGoodOnce() {
    return new Snapshot(
        schema,
        tables
            .deepCopy()
            .without(
                List.of(
                    "invites",
                    "approvals",
                    "approval_actions",
                    "owner_links",
                    "owner_sessions",
                    "join_requests",
                    "oauth_grants",
                    "oauth_tokens",
                    "oauth_codes")));
  }

  /** Gives what was granted on the device `local`, and its labels, to its new name. */
  public Snapshot withLocalNamed(String name) {
    ObjectNode renamed = tables.deepCopy();
    // A revoked device of that name may have left labels, which are not this machine's.
    renamed
        .withArrayProperty("labels")
        .removeIf(label -> label.path("device").asText().equals(name));
    for (JsonNode label : renamed.path("labels")) {
      if (label.path("device").asText().equals(Device.LOCAL)) {
        ((ObjectNode) label).put("device", name);
      }
    }
    for (JsonNode token : renamed.findParents("access")) {
      JsonNode grant = Json.parse(token.path("access").asText());
      JsonNode devices = grant.path("devices");
      for (int place = 0; place < devices.size(); place++) {
        if (devices.get(place).asText().equals(Device.LOCAL)) {
          ((ArrayNode) devices).set(place, name);
        }
      }
      ((ObjectNode) token).put("access", grant.toString());
    }
    Workspaces.rename(renamed, Device.LOCAL, name);
    return new Snapshot(schema, renamed);
  }

  public static Refusal fromNewerVersion() {
    return new Refusal(
        ErrorCode.VERSION_MISMATCH,
        "A newer Fleetbridge made this backup.",
        "Upgrade this one. Nothing was changed.");
  }

  /** Replaces everything in the store, in one transaction. */
  public void writeTo(Store store) {
    if (schema > Store.SCHEMA_VERSION) {
      throw fromNewerVersion();
    }
    store.revise(
        database -> {
          TABLES.reversed().forEach(table -> database.execute("DELETE FROM " + table));
          TABLES.forEach(table -> tables.path(table).forEach(row -> insert(database, table, row)));
          return database.execute("UPDATE devices SET " + Devices.TOUCH);
        });
  }

  private static void insert(Handle database, String table, JsonNode row) {
    var values = new LinkedHashMap<String, Object>();
    for (var column : row.properties()) {
      JsonNode value = column.getValue();
      if (!COLUMN.matcher(column.getKey()).matches()) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "The backup is damaged: " + Names.quote(column.getKey()) + " is not a column.",
            "Use another backup.");
      }
      if (!value.isNull()) {
        values.put(column.getKey(), value.isNumber() ? (Object) value.longValue() : value.asText());
      }
    }
    database.execute(
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table,
                String.join(", ", values.keySet()),
                String.join(", ", Collections.nCopies(values.size(), "?"))),
        values.values().toArray());
  }
}
