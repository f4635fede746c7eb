package dev.fleetbridge.gateway.workspaces;

import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.protocol.Sha256;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The secrets that tie a chat to a workspace. Only their hashes are kept. */
public final class Bindings {
  static final Duration IDLE_LIMIT = Duration.ofHours(24);
  static final int MAX_PER_CALLER = 4096;
  private static final int SECRET_BYTES = 18;
  private static final int MAX_REMEMBERED = 10_000;

  /** Noting every use would put a disk write in front of every call. */
  private static final Duration NOTE_USE_EVERY = Duration.ofMinutes(1);

  private record Row(String callerId, String stateKey, long usedAt, long readAt) {}

  private final Store store;
  private final InstantSource clock;
  private final Map<String, Row> recent = new ConcurrentHashMap<>();

  public Bindings(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Returns the secret. A caller with too many loses those that it used longest ago. */
  String create(Token caller, Workspace workspace) {
    String secret = "fbw_" + Secrets.hex(SECRET_BYTES);
    store.transact(
        database -> {
          database.execute("DELETE FROM workspace_bindings WHERE used_at <= ?", oldestUse());
          database.execute(
              "DELETE FROM workspace_bindings WHERE caller_id = ? AND secret_hash NOT IN (SELECT secret_hash FROM workspace_bindings WHERE caller_id = ? ORDER BY used_at DESC LIMIT ?)",
              caller.id(),
              caller.id(),
              MAX_PER_CALLER - 1);
          return database.execute(
              "INSERT INTO workspace_bindings (secret_hash, caller_id, state_key, used_at) VALUES (?, ?, ?, ?)",
              Sha256.hex(secret),
              caller.id(),
              workspace.stateKey(),
              clock.millis());
        });
    return secret;
  }

  /** The workspace's key, if the store confirmed it within the last second. It does not block. */
  Optional<String> lately(Token caller, String hash) {
    return Optional.ofNullable(recent.get(hash))
        .filter(row -> Math.abs(clock.millis() - row.readAt()) < Directory.STALE.toMillis())
        .filter(row -> row.callerId().equals(caller.id()))
        .map(Row::stateKey);
  }

  /** The workspace's key, unless the binding has ended or is another caller's. */
  Optional<String> use(Token caller, String hash) {
    long now = clock.millis();
    Optional<Row> found =
        store.read(
            database ->
                database
                    .select(
                        "SELECT state_key, used_at FROM workspace_bindings WHERE secret_hash = ? AND caller_id = ? AND used_at > ?",
                        hash,
                        caller.id(),
                        oldestUse())
                    .map((row, _) -> new Row(caller.id(), row.getString(1), row.getLong(2), now))
                    .findOne());
    found.ifPresent(
        row -> {
          if (now - row.usedAt() > NOTE_USE_EVERY.toMillis()) {
            store.read(
                database ->
                    database.execute(
                        "UPDATE workspace_bindings SET used_at = ? WHERE secret_hash = ?",
                        now,
                        hash));
          }
          if (recent.size() >= MAX_REMEMBERED) {
            recent.clear();
          }
          recent.put(hash, row);
        });
    return found.map(Row::stateKey);
  }

  void end(String hash) {
    store.read(
        database -> database.execute("DELETE FROM workspace_bindings WHERE secret_hash = ?", hash));
    recent.remove(hash);
  }

  private long oldestUse() {
    return clock.millis() - IDLE_LIMIT.toMillis();
  }
}
