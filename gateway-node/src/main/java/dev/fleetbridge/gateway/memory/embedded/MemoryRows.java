package dev.fleetbridge.gateway.memory.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** One project's rows. Every gateway of a cluster sees the same ones. */
record MemoryRows(Store store, String project, InstantSource clock) {
  static final int MAX_ITEMS = 500_000;
  static final long MAX_BYTES = 128L * 1024 * 1024;

  /** Each step holds the database, for which calls wait. */
  static final int STEP = 500;

  /**
   * A project's counters.
   *
   * @param forgettings it rises when items go that had not expired
   */
  record Totals(long lastPlace, long items, long bytes, long forgettings) {}

  record Row(long place, String json) {
    MemoryItem item() {
      return Rows.recordIn(json, MemoryItem.class);
    }
  }

  static long expiryOf(MemoryItem item) {
    Instant end = item.expiresAt();
    return end == null ? Long.MAX_VALUE : end.toEpochMilli();
  }

  static void sweep(Store store, InstantSource clock) {
    List<String> projects =
        store.read(
            database ->
                database
                    .select(
                        "SELECT project FROM memory_projects p WHERE EXISTS (SELECT 1 FROM memories m WHERE m.project = p.project AND m.expires_at <= ?)",
                        clock.millis())
                    .mapTo(String.class)
                    .list());
    projects.forEach(
        project -> store.transact(new MemoryRows(store, project, clock)::deleteExpired));
  }

  Totals totals() {
    return store.read(this::totals);
  }

  /**
   * Adds the items whose ids are new, and says how many they were.
   *
   * @param percent how full they may leave the project
   */
  int add(List<MemoryItem> items, int percent) {
    List<String> columns = items.stream().map(Json::text).toList();
    return store.transact(
        database -> {
          database.execute(
              "INSERT INTO memory_projects (project, last_place, items, bytes, forgettings) VALUES (?, 0, 0, 0, 0) ON CONFLICT (project) DO NOTHING",
              project);
          deleteExpired(database);
          Totals before = totals(database);
          PreparedBatch batch =
              database.prepareBatch(
                  "INSERT INTO memories (project, place, id, kind, session_id, bytes, expires_at, item) VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (project, id) DO NOTHING");
          for (int i = 0; i < items.size(); i++) {
            MemoryItem item = items.get(i);
            batch.add(
                project,
                before.lastPlace() + 1 + i,
                item.id(),
                Names.of(item.kind()),
                requireNonNullElse(item.sessionId(), ""),
                columns.get(i).getBytes(UTF_8).length,
                expiryOf(item),
                columns.get(i));
          }
          batch.execute();
          Size added = measure(database, "place > ?", before.lastPlace());
          if (added.items() > 0
              && (before.items() + added.items() > (long) MAX_ITEMS * percent / 100
                  || before.bytes() + added.bytes() > MAX_BYTES * percent / 100)) {
            throw new Refusal(
                ErrorCode.TOO_LARGE,
                "The memory of %s is full: it holds %d items or %d MiB."
                    .formatted(project, MAX_ITEMS, MAX_BYTES >> 20),
                "Make room with memory_forget.");
          }
          database.execute(
              "UPDATE memory_projects SET last_place = last_place + ?, items = items + ?, bytes = bytes + ? WHERE project = ?",
              items.size(),
              added.items(),
              added.bytes(),
              project);
          return added.items();
        });
  }

  int forget(MemoryForget which) {
    return store.transact(
        database -> {
          database.execute(
              "UPDATE memory_projects SET forgettings = forgettings + 1 WHERE project = ?",
              project);
          return which.ids().isEmpty()
              ? delete(database, "session_id = ?", requireNonNull(which.sessionId()))
              : which.ids().stream().mapToInt(id -> delete(database, "id = ?", id)).sum();
        });
  }

  List<Row> after(long place, int limit) {
    return live("place > ? ORDER BY place LIMIT ?", place, limit);
  }

  long[] places() {
    return store
        .read(
            database ->
                database
                    .select("SELECT place FROM memories WHERE project = ? ORDER BY place", project)
                    .map((row, _) -> row.getLong(1))
                    .list())
        .stream()
        .mapToLong(Long::longValue)
        .toArray();
  }

  List<Row> newest(int limit) {
    return live("kind <> 'observation' ORDER BY place DESC LIMIT ?", limit);
  }

  List<Row> at(List<Long> places) {
    return places.isEmpty()
        ? List.of()
        : live(
            "place IN (" + String.join(", ", Collections.nCopies(places.size(), "?")) + ")",
            places.toArray());
  }

  /** The sum keeps the database from choosing the index on expiry, and then sorting every row. */
  private List<Row> live(String condition, Object... values) {
    return store.read(
        database ->
            database
                .select(
                    "SELECT place, item FROM memories WHERE project = ? AND expires_at + 0 > ? AND "
                        + condition,
                    Stream.concat(Stream.of(project, clock.millis()), Stream.of(values)).toArray())
                .map((row, _) -> new Row(row.getLong(1), row.getString(2)))
                .list());
  }

  private Totals totals(Handle database) {
    return database
        .select(
            "SELECT last_place, items, bytes, forgettings FROM memory_projects WHERE project = ?",
            project)
        .map((row, _) -> new Totals(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)))
        .findOne()
        .orElse(new Totals(0, 0, 0, 0));
  }

  private int deleteExpired(Handle database) {
    return delete(database, "expires_at <= ?", clock.millis());
  }

  private int delete(Handle database, String condition, Object value) {
    Size gone = measure(database, condition, value);
    if (gone.items() > 0) {
      database.execute("DELETE FROM memories WHERE project = ? AND " + condition, project, value);
      database.execute(
          "UPDATE memory_projects SET items = items - ?, bytes = bytes - ? WHERE project = ?",
          gone.items(),
          gone.bytes(),
          project);
    }
    return gone.items();
  }

  private Size measure(Handle database, String condition, Object value) {
    return database
        .select(
            "SELECT COUNT(*), COALESCE(SUM(bytes), 0) FROM memories WHERE project = ? AND "
                + condition,
            project,
            value)
        .map((row, _) -> new Size(row.getInt(1), row.getLong(2)))
        .one();
  }

  private record Size(int items, long bytes) {}
}
