package dev.fleetbridge.gateway.workspaces;

import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.workflow.Note;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** What one workspace keeps between chats: logs that grow, and records that are replaced. */
record Entries(Store store, Workspace workspace) {
  static final int MAX_IN_A_LOG = 5000;

  /** Returns the note's number, from 1. */
  long append(Note.Kind log, Note note) {
    return store.transact(
        database -> {
          long place = count(database, log) + 1;
          if (place > MAX_IN_A_LOG) {
            throw new Refusal(
                ErrorCode.TOO_LARGE,
                "The workspace has " + Wording.count(MAX_IN_A_LOG, Names.of(log)) + " already.",
                "Use memory_remember, or ask the owner to run `fleetbridge workspace remove --purge` and add it again.");
          }
          put(database, Names.of(log), place, note);
          return place;
        });
  }

  long count(Note.Kind log) {
    return store.read(database -> count(database, log));
  }

  List<Note> newest(Note.Kind log, int limit, int offset) {
    return store.read(database -> newest(database, Names.of(log), limit, offset, Note.class));
  }

  <T> Optional<T> latest(String kind, Class<T> type) {
    return store.read(database -> newest(database, kind, 1, 0, type)).stream().findFirst();
  }

  /** Reads and replaces in one transaction, so that two chats lose none of each other's changes. */
  <T> T replace(String kind, Class<T> type, Function<Optional<T>, T> change) {
    return store.transact(
        database -> {
          T next = change.apply(newest(database, kind, 1, 0, type).stream().findFirst());
          put(database, kind, 0, next);
          return next;
        });
  }

  private long count(Handle database, Note.Kind log) {
    return database
        .select(
            "SELECT COALESCE(MAX(place), 0) FROM workspace_entries WHERE state_key = ? AND kind = ?",
            workspace.stateKey(),
            Names.of(log))
        .mapTo(long.class)
        .one();
  }

  private <T> List<T> newest(Handle database, String kind, int limit, int offset, Class<T> type) {
    return database
        .select(
            "SELECT entry FROM workspace_entries WHERE state_key = ? AND kind = ? ORDER BY place DESC LIMIT ? OFFSET ?",
            workspace.stateKey(),
            kind,
            limit,
            offset)
        .map((row, _) -> Rows.recordIn(row.getString(1), type))
        .list();
  }

  private void put(Handle database, String kind, long place, Object entry) {
    database.execute(
        "INSERT INTO workspace_entries (state_key, kind, place, entry) VALUES (?, ?, ?, ?) ON CONFLICT (state_key, kind, place) DO UPDATE SET entry = excluded.entry",
        workspace.stateKey(),
        kind,
        place,
        Json.text(entry));
  }
}
