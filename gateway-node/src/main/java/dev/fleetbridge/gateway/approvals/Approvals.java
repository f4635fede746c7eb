package dev.fleetbridge.gateway.approvals;

import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The approvals tables. A request holds its arguments, so it is deleted once it has expired. */
public record Approvals(Store store, InstantSource clock) {
  public static final Duration LIFETIME = Duration.ofMinutes(10);
  public static final int MAX_PENDING_PER_CALLER = 50;

  private static final int ID_BYTES = 4;
  private static final int MAX_SHOWN_CHARS = 2 * 1024 * 1024;

  /** A call to be approved. */
  public record Item(String fingerprint, Approval.Shown shown) {}

  /** What an approval covered. */
  public record Spent(String id, List<String> risks) {}

  private record Match(String id, int place, Approval.State state, String risks) {}

  /** Files a request. Asking again gives the same one while it waits, or its denial. */
  public Approval request(Token caller, String reason, List<Item> items) {
    return store.transact(
        database -> {
          purge(database);
          Optional<String> earlier = earlierRequest(database, items);
          if (earlier.isPresent()) {
            return find(database, earlier.get()).orElseThrow();
          }
          if (database
                  .select(
                      "SELECT COUNT(*) FROM approvals WHERE caller_id = ? AND state = 'PENDING'",
                      caller.id())
                  .mapTo(int.class)
                  .one()
              >= MAX_PENDING_PER_CALLER) {
            throw new Refusal(
                ErrorCode.BUSY,
                "This call needs approval, and "
                    + MAX_PENDING_PER_CALLER
                    + " of your requests are waiting already.",
                "Ask the owner to answer them with `fleetbridge approvals --watch`.");
          }
          String id = Secrets.hex(ID_BYTES);
          database.execute(
              "INSERT INTO approvals (id, caller_id, caller_name, reason, state, created_at, expires_at) VALUES (?, ?, ?, ?, 'PENDING', ?, ?)",
              id,
              caller.id(),
              caller.name(),
              Rows.storable(reason),
              clock.millis(),
              clock.millis() + LIFETIME.toMillis());
          insert(database, id, items);
          return find(database, id).orElseThrow();
        });
  }

  private static void insert(Handle database, String id, List<Item> items) {
    long chars = 0;
    for (int place = 0; place < items.size(); place++) {
      Item item = items.get(place);
      String shown = Json.text(item.shown());
      chars += shown.length();
      if (chars > MAX_SHOWN_CHARS) {
        throw new Refusal(
            ErrorCode.TOO_LARGE,
            "This needs approval, and is too large for the owner to review.",
            "Keep the arguments under " + MAX_SHOWN_CHARS + " characters.");
      }
      database.execute(
          "INSERT INTO approval_actions (approval_id, place, fingerprint, risks, shown) VALUES (?, ?, ?, ?, ?)",
          id,
          place,
          item.fingerprint(),
          String.join(",", item.shown().risks()),
          shown);
    }
  }

  private Optional<String> earlierRequest(Handle database, List<Item> items) {
    Set<String> pendingForAll = null;
    for (Item item : items) {
      var pending = new TreeSet<String>();
      for (Match match : matches(database, item.fingerprint())) {
        if (match.state() == Approval.State.DENIED) {
          return Optional.of(match.id());
        }
        if (match.state() == Approval.State.PENDING
            && (pendingForAll == null || pendingForAll.contains(match.id()))) {
          pending.add(match.id());
        }
      }
      pendingForAll = pending;
    }
    return Stream.ofNullable(pendingForAll).flatMap(Set::stream).findFirst();
  }

  /** If not, no call has one to {@link #spend}. It costs far less than a call's fingerprint. */
  public boolean anyGranted() {
    return store.number("SELECT COUNT(*) FROM approvals WHERE state IN ('ONCE', 'STANDING')") > 0;
  }

  /** Uses up an approval of this call. Deleting its row decides a race: one caller sees it go. */
  public Optional<Spent> spend(String fingerprint) {
    return store.read(
        database -> {
          for (Match match : matches(database, fingerprint)) {
            if (match.state() == Approval.State.DENIED) {
              // Matches come newest first, and a denial beats whatever was approved before it.
              break;
            }
            boolean granted =
                switch (match.state()) {
                  case PENDING, DENIED -> false;
                  case STANDING -> true;
                  case ONCE ->
                      database.execute(
                              "DELETE FROM approval_actions WHERE approval_id = ? AND place = ?",
                              match.id(),
                              match.place())
                          == 1;
                };
            if (granted) {
              return Optional.of(new Spent(match.id(), List.of(match.risks().split(",", -1))));
            }
          }
          return Optional.empty();
        });
  }

  /** Approves a pending request, once or for a stated time. */
  public Approval approve(String id, @Nullable Duration standingFor) {
    return standingFor == null
        ? answer(id, Approval.State.ONCE, null, "'PENDING'")
        : answer(id, Approval.State.STANDING, standingFor, "'PENDING'");
  }

  /** Denies a pending request, or takes an approval back. */
  public Approval deny(String id) {
    return answer(id, Approval.State.DENIED, LIFETIME, "'PENDING', 'ONCE', 'STANDING'");
  }

  private Approval answer(
      String id, Approval.State state, @Nullable Duration lasts, String fromStates) {
    return store.transact(
        database -> {
          purge(database);
          Long expiresAt = lasts == null ? null : clock.millis() + lasts.toMillis();
          if (database.execute(
                  "UPDATE approvals SET state = ?, expires_at = COALESCE(?, expires_at) WHERE id = ? AND state IN ("
                      + fromStates
                      + ")",
                  state.name(),
                  expiresAt,
                  id)
              == 0) {
            throw new Refusal(
                ErrorCode.NOT_FOUND,
                "No request "
                    + Names.quote(id)
                    + " is waiting. It may have expired or been answered.",
                "`fleetbridge approvals` lists those that are.");
          }
          return find(database, id).orElseThrow();
        });
  }

  public List<Approval> pending() {
    return pendingIds().stream()
        .flatMap(id -> store.read(database -> find(database, id)).stream())
        .toList();
  }

  /** Oldest first. */
  public List<String> pendingIds() {
    return store.read(
        database ->
            database
                .select(
                    "SELECT id FROM approvals WHERE state = 'PENDING' AND expires_at > ? ORDER BY created_at",
                    clock.millis())
                .mapTo(String.class)
                .list());
  }

  public void purgeExpired() {
    store.read(this::purge);
  }

  private int purge(Handle database) {
    return database.execute("DELETE FROM approvals WHERE expires_at <= ?", clock.millis());
  }

  private List<Match> matches(Handle database, String fingerprint) {
    return database
        .select(
            "SELECT id, place, state, risks FROM approval_actions JOIN approvals ON id = approval_id WHERE fingerprint = ? AND expires_at > ? ORDER BY created_at DESC",
            fingerprint,
            clock.millis())
        .map(
            (row, _) ->
                new Match(
                    row.getString("id"), row.getInt("place"), stateOf(row), row.getString("risks")))
        .list();
  }

  private static Optional<Approval> find(Handle database, String id) {
    List<Approval.Shown> actions =
        database
            .select("SELECT shown FROM approval_actions WHERE approval_id = ? ORDER BY place", id)
            .map((row, _) -> Rows.recordIn(row.getString("shown"), Approval.Shown.class))
            .list();
    return database
        .select("SELECT * FROM approvals WHERE id = ?", id)
        .map(
            (row, _) ->
                new Approval(
                    id,
                    row.getString("caller_name"),
                    row.getString("reason"),
                    stateOf(row),
                    Instant.ofEpochMilli(row.getLong("created_at")),
                    Instant.ofEpochMilli(row.getLong("expires_at")),
                    actions))
        .findOne();
  }

  private static Approval.State stateOf(ResultSet row) throws SQLException {
    return Approval.State.valueOf(row.getString("state"));
  }
}
