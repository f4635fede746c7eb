package dev.fleetbridge.device.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.upstream.transport.Peer;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What one connection has asked its server to report: changes to lists, and to resources. */
final class Watches {
  /** Gateways renew a subscription every minute for as long as its client listens. */
  private static final Duration LEASE = Duration.ofMinutes(3);

  private static final Duration LISTEN_AGAIN = Duration.ofSeconds(1);
  private static final int MAX_RESOURCES = 1024;
  private static final String LISTS = "";

  private final Peer peer;
  private final Map<String, Long> renewedAt = new ConcurrentHashMap<>();

  /** The open {@code subscriptions/listen} requests of a modern server, by URI. */
  private final Map<String, Long> streams = new ConcurrentHashMap<>();

  Watches(Peer peer) {
    this.peer = peer;
  }

  /** A legacy server reports these unasked. */
  void watchLists(JsonNode capabilities) {
    ObjectNode filter = Json.object();
    Stream.of(ListKind.values())
        .filter(kind -> capabilities.path(kind.capability()).path("listChanged").asBoolean())
        .forEach(kind -> filter.put(kind.changeFilter(), true));
    if (peer.isModern() && !filter.isEmpty()) {
      listen(LISTS, filter);
    }
  }

  /** Completes with the response for the subscriber. */
  CompletableFuture<JsonNode> subscribe(String uri, JsonNode capabilities) {
    if (!capabilities.at("/resources/subscribe").asBoolean()
        || (renewedAt.size() >= MAX_RESOURCES && !renewedAt.containsKey(uri))) {
      return CompletableFuture.completedFuture(
          new RpcError(
                  200,
                  RpcError.INVALID_PARAMS,
                  "The upstream server " + peer.server() + " cannot watch this resource.")
              .toResponse(null)
              .json());
    }
    boolean isNew = renewedAt.put(uri, System.nanoTime()) == null;
    if (!peer.isModern()) {
      return peer.request("resources/subscribe", Json.object().put("uri", uri));
    }
    if (isNew) {
      listen(uri, Json.object().set("resourceSubscriptions", Json.tree(List.of(uri))));
    }
    return CompletableFuture.completedFuture(RpcResponse.result(null, Json.object()).json());
  }

  boolean covers(String uri) {
    return renewedAt.keySet().stream().anyMatch(uri::startsWith);
  }

  void expire(long now) {
    renewedAt.forEach(
        (uri, since) -> {
          if (now - since > LEASE.toNanos() && renewedAt.remove(uri, since)) {
            Long stream = streams.remove(uri);
            if (stream != null) {
              peer.cancel(stream);
            } else {
              var _ = peer.request("resources/unsubscribe", Json.object().put("uri", uri));
            }
          }
        });
  }

  private void listen(String key, ObjectNode filter) {
    long id = peer.nextId();
    streams.put(key, id);
    var _ =
        peer.request(
                id, "subscriptions/listen", Json.object().set("notifications", filter), 0, Map.of())
            .whenCompleteAsync(
                (response, _) -> {
                  boolean refused = response != null && response.has("error");
                  if (!refused && !peer.ended().isDone() && streams.remove(key, id)) {
                    listen(key, filter);
                  }
                },
                CompletableFuture.delayedExecutor(LISTEN_AGAIN.toMillis(), TimeUnit.MILLISECONDS));
  }
}
