package dev.fleetbridge.gateway.store;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Offer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The gateways of a cluster, and the pulse by which a starting one tells whether any is running.
 */
public record Gateways(Store store) {
  /**
   * One gateway. Both addresses are host:port.
   *
   * @param seenAt when it last ran as a member, by its own clock
   */
  public record Entry(
      String name, String clusterAddress, String deviceAddress, @Nullable Instant seenAt) {}

  /**
   * The one cluster that may use this database.
   *
   * @param generation raised by each gateway that starts the cluster anew
   * @param beats raised by its members for as long as they run
   */
  public record Pulse(long generation, long beats) {}

  public List<Entry> all() {
    return store.read(Gateways::all);
  }

  private static List<Entry> all(Handle database) {
    return database
        .createQuery("SELECT * FROM gateways ORDER BY name")
        .map(
            (row, _) ->
                new Entry(
                    row.getString("name"),
                    row.getString("cluster_address"),
                    row.getString("device_address"),
                    Rows.timeIn(row, "seen_at")))
        .list();
  }

  /** Lists a gateway, or updates where devices dial it. Its name and address must be its own. */
  public void register(Entry gateway) {
    store.revise(
        database -> {
          requireRoomFor(database, gateway);
          if (Rows.exist(
              database, "SELECT 1 FROM devices WHERE key_pin = ?", removedPinOf(gateway.name()))) {
            throw new Refusal(
                ErrorCode.DEVICE_REVOKED,
                "The owner has removed the gateway " + gateway.name() + " from the cluster.",
                "To bring it back, run `fleetbridge cluster prepare` for it on another gateway.");
          }
          if (all(database).stream().noneMatch(known -> known.name().equals(gateway.name()))) {
            database.execute("DELETE FROM invites WHERE name = ?", gateway.name());
          }
          return database.execute(
              "INSERT INTO gateways (name, cluster_address, device_address) VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE SET device_address = excluded.device_address",
              gateway.name(),
              gateway.clusterAddress(),
              gateway.deviceAddress());
        });
  }

  /** Frees a name for a new gateway, which inherits neither an earlier removal nor labels. */
  public void makeRoomFor(Entry gateway) {
    String name = gateway.name();
    store.revise(
        database -> {
          requireRoomFor(database, gateway);
          if (all(database).stream().noneMatch(known -> known.name().equals(name))) {
            database.execute(
                "UPDATE devices SET key_pin = ? WHERE key_pin = ?",
                "former " + pinOf(name),
                removedPinOf(name));
            database.execute("DELETE FROM labels WHERE device = ?", name);
          }
          return Devices.touch(database, name);
        });
  }

  public void requireRoomFor(Entry gateway) {
    store.read(database -> requireRoomFor(database, gateway));
  }

  private static boolean requireRoomFor(Handle database, Entry gateway) {
    for (Entry known : all(database)) {
      if (known.name().equals(gateway.name())
          != known.clusterAddress().equals(gateway.clusterAddress())) {
        throw new Refusal(
            ErrorCode.ALREADY_EXISTS,
            "The cluster has a gateway named %s at %s."
                .formatted(known.name(), known.clusterAddress()),
            "Each gateway needs a name and an address of its own. If that one is gone for good, run `fleetbridge cluster remove "
                + known.name()
                + "`.");
      }
    }
    if (Rows.exist(
        database,
        "SELECT 1 FROM devices WHERE name = ? AND key_pin <> ? AND revoked_at IS NULL",
        gateway.name(),
        pinOf(gateway.name()))) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "A device named " + gateway.name() + " is enrolled already.",
          "Give the gateway another name.");
    }
    return true;
  }

  /**
   * Lists the device that a gateway hosts, under the gateway's name. If the owner has revoked it,
   * it stays revoked.
   */
  public void host(String name, Offer offer, Instant now) {
    store.revise(
        database -> {
          database.execute(
              "DELETE FROM devices WHERE name = ? AND key_pin <> ?", name, pinOf(name));
          database.execute(
              "INSERT INTO devices (name, key_pin, terms, offer, enrolled_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET offer = excluded.offer",
              name,
              pinOf(name),
              Json.text(Device.local(offer).terms()),
              Devices.toColumn(offer),
              now.toEpochMilli());
          return Devices.touch(database, name);
        });
  }

  /** Forgets a gateway and the device that it hosted. False if there is none of that name. */
  public boolean remove(String name, Instant now) {
    return store.revise(
        database -> {
          if (database.execute("DELETE FROM gateways WHERE name = ?", name) == 0) {
            return false;
          }
          database.execute("DELETE FROM labels WHERE device = ?", name);
          // This revoked row is what keeps the gateway from listing itself again when it restarts.
          database.execute(
              "INSERT INTO devices (name, key_pin, terms, offer, enrolled_at, revoked_at) VALUES (?, ?, ?, '', ?, ?) ON CONFLICT (name) DO UPDATE SET key_pin = excluded.key_pin, revoked_at = excluded.revoked_at",
              name,
              removedPinOf(name),
              Json.text(new Device.Terms(Set.of(), Map.of())),
              now.toEpochMilli(),
              now.toEpochMilli());
          return Devices.touch(database, name);
        });
  }

  /** No key hashes to this, so nothing that dials in can be a hosted device. */
  private static String pinOf(String gateway) {
    return "gateway " + gateway;
  }

  private static String removedPinOf(String gateway) {
    return "removed " + pinOf(gateway);
  }

  public Pulse pulse() {
    return store.read(
        database ->
            database
                .createQuery("SELECT * FROM pulse")
                .map((row, _) -> new Pulse(row.getLong("generation"), row.getLong("beats")))
                .one());
  }

  /** Wins the right to start the cluster anew, if the pulse has not moved. One gateway wins. */
  public boolean found(Pulse stopped) {
    return store.read(
        database ->
            database.execute(
                    "UPDATE pulse SET generation = generation + 1 WHERE generation = ? AND beats = ?",
                    stopped.generation(),
                    stopped.beats())
                == 1);
  }

  /** False if another cluster has taken this one's place, or this gateway was removed. */
  public boolean beat(String name, long generation, Instant now) {
    return store.read(
        database ->
            database.execute(
                        "UPDATE gateways SET seen_at = ? WHERE name = ?", now.toEpochMilli(), name)
                    == 1
                && database.execute(
                        "UPDATE pulse SET beats = beats + 1 WHERE generation = ?", generation)
                    == 1);
  }
}
