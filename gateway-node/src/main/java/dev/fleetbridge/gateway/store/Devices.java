package dev.fleetbridge.gateway.store;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.link.Offer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The devices and invites tables. */
public record Devices(Store store) {
  /** Every change to a device sets this, so that a {@link Directory} reads only what changed. */
  static final String TOUCH = "revision = (SELECT counter FROM revision)";

  /** Returns the secret. An earlier invite for the name stops working. */
  public String invite(String name, Device.Terms terms, Instant expiresAt) {
    String secret = Secrets.hex(Invite.SECRET_BYTES);
    store.transact(database -> invite(database, name, terms, expiresAt, Sha256.hex(secret)));
    return secret;
  }

  static int invite(
      Handle database, String name, Device.Terms terms, Instant expiresAt, String secretHash) {
    if (Rows.exist(
        database,
        "SELECT 1 FROM devices WHERE name = ? AND revoked_at IS NULL UNION SELECT 1 FROM gateways WHERE name = ?",
        name,
        name)) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "A device named " + name + " is enrolled already.",
          "Choose another name, or run `fleetbridge revoke " + name + "` first.");
    }
    database.execute("DELETE FROM invites WHERE name = ?", name);
    return database.execute(
        "INSERT INTO invites (name, secret_hash, terms, expires_at) VALUES (?, ?, ?, ?)",
        name,
        secretHash,
        Json.text(terms),
        expiresAt.toEpochMilli());
  }

  /** What is stored of an invite that only one key can spend. */
  static String hashOf(String secret, String keyPin) {
    return Sha256.hex(secret + " " + keyPin);
  }

  private record Spent(String name, String terms, long expiresAt) {}

  /** Spends an invite on a key, and returns the device's name. Of two who race, one wins. */
  public String enrol(String secret, String keyPin, Instant now) {
    return store.revise(
        database -> {
          Spent invite =
              database
                  .select(
                      "DELETE FROM invites WHERE secret_hash IN (?, ?) RETURNING name, terms, expires_at",
                      Sha256.hex(secret),
                      hashOf(secret, keyPin))
                  .map(
                      (row, _) ->
                          new Spent(
                              row.getString("name"),
                              row.getString("terms"),
                              row.getLong("expires_at")))
                  .findOne()
                  .orElseThrow(
                      () -> invalid("This invite has been used already, or was withdrawn."));
          if (invite.expiresAt() <= now.toEpochMilli()) {
            throw invalid(
                "This invite expired at " + Instant.ofEpochMilli(invite.expiresAt()) + ".");
          }
          if (Rows.exist(database, "SELECT 1 FROM devices WHERE key_pin = ?", keyPin)) {
            throw invalid("This key has been enrolled before.");
          }
          var terms = Rows.recordIn(invite.terms(), Device.Terms.class);
          database.execute("DELETE FROM devices WHERE name = ?", invite.name());
          database.execute(
              "INSERT INTO devices (name, key_pin, terms, offer, enrolled_at) VALUES (?, ?, ?, '', ?)",
              invite.name(),
              keyPin,
              Json.text(new Device.Terms(terms.scopes(), Map.of())),
              now.toEpochMilli());
          database.execute("DELETE FROM labels WHERE device = ?", invite.name());
          Labels.put(database, invite.name(), terms.labels());
          touch(database, invite.name());
          return invite.name();
        });
  }

  /** Revokes the device, or withdraws its invite. False if there is neither. */
  public boolean revoke(String name, Instant now) {
    return store.revise(
        database ->
            database.execute(
                        "UPDATE devices SET revoked_at = ?, "
                            + TOUCH
                            + " WHERE name = ? AND revoked_at IS NULL",
                        now.toEpochMilli(),
                        name)
                    + database.execute("DELETE FROM invites WHERE name = ?", name)
                > 0);
  }

  public void recordOffer(Device device, Offer offer) {
    store.revise(
        database ->
            database.execute(
                "UPDATE devices SET offer = ?, " + TOUCH + " WHERE key_pin = ?",
                toColumn(offer),
                device.keyPin()));
  }

  public void recordSeen(Map<String, Instant> byKeyPin) {
    store.revise(
        database -> {
          var batch =
              database.prepareBatch(
                  "UPDATE devices SET last_seen = ?, " + TOUCH + " WHERE key_pin = ?");
          byKeyPin.forEach((keyPin, at) -> batch.add(at.toEpochMilli(), keyPin));
          return batch.execute();
        });
  }

  static boolean touch(Handle database, String name) {
    database.execute("UPDATE devices SET " + TOUCH + " WHERE name = ?", name);
    return true;
  }

  static String toColumn(Offer offer) {
    return Base64.getEncoder().encodeToString(offer.toByteArray());
  }

  List<Device> changedAfter(long revision) {
    return store.read(
        database ->
            database
                .select("SELECT * FROM devices WHERE revision > ?", revision)
                .map((row, _) -> deviceOf(row))
                .list());
  }

  private static Device deviceOf(ResultSet row) throws SQLException {
    try {
      return new Device(
          row.getString("name"),
          row.getString("key_pin"),
          Rows.recordIn(row.getString("terms"), Device.Terms.class),
          Offer.parseFrom(Base64.getDecoder().decode(row.getString("offer"))),
          Rows.timeIn(row, "enrolled_at"),
          Rows.timeIn(row, "last_seen"),
          Rows.timeIn(row, "revoked_at") != null);
    } catch (InvalidProtocolBufferException e) {
      throw new SQLException("a device's offer is damaged", e);
    }
  }

  private static Refusal invalid(String why) {
    return new Refusal(
        ErrorCode.INVITE_INVALID,
        why,
        "Run `fleetbridge invite NAME` on the gateway for a new one.");
  }
}
