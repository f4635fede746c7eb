package dev.fleetbridge.device.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.upstream.catalog.Lists;
import dev.fleetbridge.device.upstream.transport.Peer;
import dev.fleetbridge.device.upstream.transport.Transport;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One process of a server, or one HTTP session. It decides whom each unasked message is for. */
final class Connection {
  private static final Duration PING_LIMIT = Duration.ofSeconds(5);
  private static final Duration BETWEEN_LISTINGS = Duration.ofMillis(100);
  private static final int MAX_QUESTIONS = 64;

  /** What concerns more than one call. No method blocks. */
  interface Events {
    Events NONE = new Events() {};

    default void listed(Connection connection, Lists lists) {}

    default void updated(ResourceUpdate update) {}
  }

  private final Recipe recipe;
  private final Seat seat;
  private final ServerRoots roots;
  private final Events events;
  private final NavigableMap<Long, Flight> flights = new ConcurrentSkipListMap<>();

  /** Questions that came while no client was waiting. The next round takes them. */
  private final Queue<JsonNode> backlog = new ConcurrentLinkedQueue<>();

  private final AtomicInteger listChanges = new AtomicInteger();
  private final AtomicReference<String> logLevel = new AtomicReference<>("");
  private final AtomicReference<@Nullable String> rootsVersion = new AtomicReference<>();
  private final CompletableFuture<Void> built = new CompletableFuture<>();
  private final Peer peer;
  private final Watches watches;
  private volatile JsonNode capabilities = Json.object();
  private volatile boolean closed;

  Connection(Recipe recipe, Seat seat, ServerRoots roots, Transport.Opener opener, Events events)
      throws IOException {
    this.recipe = recipe;
    this.seat = seat;
    this.roots = roots;
    this.events = events;
    peer =
        new Peer(
            recipe.name(),
            recipe.redactor(),
            opener,
            message -> {
              var _ = built.thenRun(() -> take(message));
            });
    watches = new Watches(peer);
    built.complete(null);
  }

  /** Finishes the start. It blocks. */
  void agreed(JsonNode capabilities, long deadline) {
    this.capabilities = capabilities;
    if (events.equals(Events.NONE)) {
      return;
    }
    watches.watchLists(capabilities);
    if (seat.isShared()) {
      events.listed(this, lists());
    } else if (!peer.isModern() && Ability.ROOTS.isIn(seat.abilities())) {
      // A server asks for roots as it starts, and should have them before the first call.
      peer.await(peer.request("ping", Json.object()), deadline);
    }
  }

  Peer peer() {
    return peer;
  }

  Seat seat() {
    return seat;
  }

  ServerRoots roots() {
    return roots;
  }

  /** It blocks. */
  Lists lists() {
    long deadline = recipe.startupDeadline();
    return Lists.fetch(peer, capabilities, peer.isModern() ? Ability.ALL : 0, deadline);
  }

  /** It blocks. */
  boolean answersPing() {
    return peer.request(peer.isModern() ? "server/discover" : "ping", Json.object())
        .orTimeout(PING_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .handle((_, failure) -> failure == null)
        .join();
  }

  void board(long id, Flight flight) {
    flights.put(id, flight);
  }

  void leave(long id) {
    flights.remove(id);
  }

  boolean isIdle() {
    return flights.isEmpty();
  }

  boolean isWorking() {
    return flights.values().stream().anyMatch(Flight::isAwaited);
  }

  /** Puts the questions that have been waiting to a round that has just begun. */
  void offerBacklog() {
    for (int left = backlog.size(); left > 0; left--) {
      Optional.ofNullable(backlog.poll()).ifPresent(this::route);
    }
  }

  CompletableFuture<JsonNode> send(long id, Request request, ObjectNode params, Dialogue dialogue) {
    if (request.method().equals("resources/subscribe")) {
      return watches.subscribe(params.path("uri").asText(), capabilities);
    }
    if (dialogue.getWantsProgress()) {
      params.withObjectProperty("_meta").put("progressToken", id);
    }
    if (!seat.isShared()) {
      follow(dialogue, params);
    }
    return peer.request(id, request.method(), params, dialogue.getAbilities(), request.headers());
  }

  /** Gives a question to a call of the one client that this connection serves. */
  void route(JsonNode question) {
    if (flights.descendingMap().values().stream().anyMatch(flight -> flight.pose(question))) {
      return;
    }
    if (backlog.size() < MAX_QUESTIONS && (!flights.isEmpty() || asksForRoots(question))) {
      backlog.add(question);
    } else {
      refuse(question, "No call is open whose client could answer.");
    }
  }

  void refuse(JsonNode question, String why) {
    peer.respond(new RpcError(200, RpcError.UNKNOWN_METHOD, why).toResponse(question.path("id")));
  }

  void expire(long now) {
    flights.values().forEach(flight -> flight.expire(now));
    watches.expire(now);
  }

  CompletableFuture<Problem> ended() {
    return peer.ended();
  }

  boolean wasClosed() {
    return closed;
  }

  void close() {
    closed = true;
    peer.close();
  }

  /**
   * Tells the server the log level of its one client, and when that client's roots have changed.
   */
  private void follow(Dialogue dialogue, ObjectNode params) {
    String level = dialogue.getLogLevel();
    if (peer.isModern()) {
      if (!level.isEmpty()) {
        params.withObjectProperty("_meta").put(Revisions.LOG_LEVEL_KEY, level);
      }
      return;
    }
    if (!level.isEmpty()
        && !logLevel.getAndSet(level).equals(level)
        && capabilities.has("logging")) {
      var _ = peer.request("logging/setLevel", Json.object().put("level", level));
    }
    String known = rootsVersion.getAndSet(dialogue.getRootsVersion());
    if (known != null && !known.equals(dialogue.getRootsVersion())) {
      peer.tell("notifications/roots/list_changed", Json.object());
    }
  }

  private void take(JsonNode message) {
    JsonNode params = message.path("params");
    String method = message.path("method").asText();
    if (message.has("id")) {
      takeRequest(message);
      return;
    }
    switch (method) {
      case "notifications/progress" ->
          Optional.ofNullable(flights.get(params.path("progressToken").asLong()))
              .ifPresent(flight -> flight.hear(message));
      case "notifications/message" -> {
        if (!seat.isShared()) {
          flights.descendingMap().values().stream()
              .filter(Flight::isAwaited)
              .findFirst()
              .ifPresent(flight -> flight.hear(message));
        }
      }
      case "notifications/cancelled" ->
          backlog.removeIf(question -> question.path("id").equals(params.path("requestId")));
      case "notifications/resources/updated" -> {
        String uri = params.path("uri").asText();
        if (watches.covers(uri)) {
          events.updated(
              ResourceUpdate.newBuilder()
                  .setServer(recipe.name())
                  .setUri(uri)
                  .setClient(seat.client())
                  .build());
        }
      }
      default -> {
        if (method.endsWith("/list_changed")
            && !events.equals(Events.NONE)
            && listChanges.getAndIncrement() == 0) {
          Thread.startVirtualThread(this::listAgain);
        }
      }
    }
  }

  private void takeRequest(JsonNode request) {
    JsonNode id = request.path("id");
    if (request.path("method").asText().equals("ping")) {
      peer.respond(RpcResponse.result(id, Json.object()));
    } else if (!seat.isShared() && Ability.canAnswer(seat.abilities(), request)) {
      route(request);
    } else if (asksForRoots(request)) {
      peer.respond(RpcResponse.result(id, roots.all()));
    } else {
      refuse(
          request,
          "The client cannot answer " + Names.quote(request.path("method").asText()) + ".");
    }
  }

  private static boolean asksForRoots(JsonNode question) {
    return question.path("method").asText().equals("roots/list");
  }

  /** Notices that come during one listing lead to one more. */
  private void listAgain() {
    int seen;
    do {
      seen = listChanges.get();
      try {
        events.listed(this, lists());
      } catch (Refusal unanswered) {
        // The lists that are known stand.
      }
      LockSupport.parkNanos(BETWEEN_LISTINGS.toNanos());
    } while (!listChanges.compareAndSet(seen, 0) && !ended().isDone());
  }
}
