package dev.fleetbridge.gateway.store;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jdbi.v3.core.Handle;

/** Machines that ask to be enrolled. Anyone can ask, so a request is small, brief and counted. */
public record JoinRequests(Store store, InstantSource clock) {
  public static final Duration LIFETIME = Duration.ofMinutes(10);
  static final int MAX_WAITING_PER_PEER = 20;
  private static final int MAX_WAITING = 200;

  /** No vowels and no digits, so a code spells nothing and nothing in it is misread. */
  private static final String LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

  private static final SecureRandom RANDOM = new SecureRandom();

  /** A request that waits for the owner. */
  public record Waiting(String code, String secretHash, Joining.Ask ask, String peer) {}

  /** Returns the code. */
  public String file(Joining.Ask ask, String secret, String peer) {
    // A flood is refused by a read, and so never queues with the fleet's writes.
    store.read(database -> requireRoom(database, peer));
    String code =
        RANDOM
            .ints(8, 0, LETTERS.length())
            .mapToObj(i -> LETTERS.substring(i, i + 1))
            .collect(joining());
    store.transact(
        database -> {
          database.execute("DELETE FROM join_requests WHERE expires_at <= ?", clock.millis());
          requireRoom(database, peer);
          return database.execute(
              "INSERT INTO join_requests (code, secret_hash, key_pin, hostname, platform, peer, state, expires_at) VALUES (?, ?, ?, ?, ?, ?, 'WAITING', ?)",
              code,
              Devices.hashOf(secret, ask.keyPin()),
              ask.keyPin(),
              Rows.storable(ask.hostname()),
              Rows.storable(ask.platform()),
              peer,
              clock.millis() + LIFETIME.toMillis());
        });
    return code.substring(0, 4) + "-" + code.substring(4);
  }

  public Joining.State stateOf(Joining.Poll poll) {
    return store
        .read(
            database ->
                database
                    .select(
                        "SELECT state FROM join_requests WHERE secret_hash = ? AND expires_at > ?",
                        Devices.hashOf(poll.secret(), poll.keyPin()),
                        clock.millis())
                    .mapTo(Joining.State.class)
                    .findOne())
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.INVITE_INVALID,
                    "The owner did not confirm the code in time.",
                    "Run `fleetbridge join` again for a new one."));
  }

  /** The code is taken in any case, with or without its dash. */
  public Waiting find(String code) {
    return store.read(database -> find(database, code));
  }

  /** Turns the request into an invite for its key. */
  public Waiting confirm(String code, String name, Device.Terms terms) {
    return store.transact(
        database -> {
          Waiting request = settle(database, code, Joining.State.CONFIRMED);
          Devices.invite(
              database, name, terms, clock.instant().plus(LIFETIME), request.secretHash());
          return request;
        });
  }

  public Waiting reject(String code) {
    return store.transact(database -> settle(database, code, Joining.State.REJECTED));
  }

  private Waiting settle(Handle database, String code, Joining.State state) {
    Waiting request = find(database, code);
    // The machine must still find an answer that came at the last moment.
    database.execute(
        "UPDATE join_requests SET state = ?, expires_at = ? WHERE code = ?",
        state.name(),
        clock.millis() + LIFETIME.toMillis(),
        request.code());
    return request;
  }

  private Waiting find(Handle database, String code) {
    return database
        .select(
            "SELECT * FROM join_requests WHERE code = ? AND state = 'WAITING' AND expires_at > ?",
            code.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", ""),
            clock.millis())
        .map(
            (row, _) ->
                new Waiting(
                    row.getString("code"),
                    row.getString("secret_hash"),
                    new Joining.Ask(
                        row.getString("key_pin"),
                        row.getString("hostname"),
                        row.getString("platform")),
                    row.getString("peer")))
        .findOne()
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.NOT_FOUND,
                    "No machine is waiting with the code " + Names.quote(code) + ".",
                    "Check it against that machine's screen. A code lasts "
                        + LIFETIME.toMinutes()
                        + " minutes."));
  }

  private boolean requireRoom(Handle database, String peer) {
    List<String> peers =
        database
            .select(
                "SELECT peer FROM join_requests WHERE state = 'WAITING' AND expires_at > ?",
                clock.millis())
            .mapTo(String.class)
            .list();
    if (peers.size() >= MAX_WAITING || Collections.frequency(peers, peer) >= MAX_WAITING_PER_PEER) {
      throw new Refusal(
          ErrorCode.BUSY,
          "Too many machines are waiting to join.",
          "Try again in " + LIFETIME.toMinutes() + " minutes, or ask the owner for an invite.");
    }
    return true;
  }
}
