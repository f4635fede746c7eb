package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.upstream.Origin;
import dev.fleetbridge.gateway.upstream.Relay;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One open stream on which a client hears that lists or resources have changed. */
final class Listener {
  static final int MAX_SUBSCRIPTIONS = 256;

  /** A device forgets a subscription that is not renewed, and all of them when it restarts. */
  private static final Duration RENEW_EVERY = Duration.ofSeconds(60);

  final McpServer.Source source;
  final CompletableFuture<Optional<RpcResponse>> ended = new CompletableFuture<>();

  private final Relay relay;
  private final Conversations conversations;

  /** Null for a legacy client, which hears of every list and subscribes by other requests. */
  private final @Nullable RpcRequest request;

  private final Map<ListKind, Integer> digests = new EnumMap<>(ListKind.class);
  private @Nullable Fleet edition;
  private long renewedAt = System.nanoTime();

  Listener(
      McpServer.Source source,
      Relay relay,
      Conversations conversations,
      @Nullable RpcRequest request) {
    this.source = source;
    this.relay = relay;
    this.conversations = conversations;
    this.request = request;
  }

  boolean isLegacy() {
    return request == null;
  }

  /** Notes how the lists stand, and tells a modern client what it will hear of. */
  void open() {
    review();
    if (request == null) {
      return;
    }
    ObjectNode honoured = Json.object();
    Stream.of(ListKind.values())
        .filter(this::wants)
        .forEach(kind -> honoured.put(kind.changeFilter(), true));
    renew().forEach(uri -> honoured.withArrayProperty("resourceSubscriptions").add(uri));
    send("notifications/subscriptions/acknowledged", Json.object().set("notifications", honoured));
  }

  /** For calling every so often, from one thread at a time. */
  void review() {
    Optional<Fleet> latest = relay.edition();
    if (latest.isEmpty()) {
      close();
    } else if (!latest.get().equals(edition)) {
      edition = latest.get();
      Stream.of(ListKind.values())
          .filter(this::wants)
          .filter(this::hasChanged)
          .map(ListKind::changeNotice)
          .distinct()
          .forEach(notice -> send(notice, Json.object()));
    }
    if (System.nanoTime() - renewedAt > RENEW_EVERY.toNanos()) {
      var _ = renew();
    }
  }

  void updated(String device, ResourceUpdate update) {
    boolean subscribed =
        (update.getClient().isEmpty() || update.getClient().equals(source.client().key()))
            && subscriptions().entrySet().stream()
                .filter(wanted -> update.getUri().startsWith(wanted.getKey()))
                .flatMap(wanted -> originOf(wanted.getKey(), wanted.getValue()).stream())
                .anyMatch(
                    origin ->
                        origin.device().name().equals(device)
                            && origin.server().getName().equals(update.getServer()));
    if (subscribed) {
      send("notifications/resources/updated", Json.object().put("uri", update.getUri()));
    }
  }

  /** Ends it from the gateway's side. */
  void close() {
    ended.complete(
        Optional.ofNullable(request).map(listen -> Results.respond(listen, tagged(Json.object()))));
  }

  private boolean wants(ListKind kind) {
    return request == null
        || request.params().path("notifications").path(kind.changeFilter()).asBoolean();
  }

  private boolean hasChanged(ListKind kind) {
    int digest = Offered.list(kind, source.endpoint()).hashCode();
    Integer before = digests.put(kind, digest);
    return before != null && before != digest;
  }

  private Map<String, String> subscriptions() {
    if (request == null) {
      return conversations.wishesOf(source.client()).subscriptions();
    }
    var wanted = new LinkedHashMap<String, String>();
    request
        .params()
        .at("/notifications/resourceSubscriptions")
        .valueStream()
        .limit(MAX_SUBSCRIPTIONS)
        .forEach(uri -> wanted.put(uri.asText(), Offered.deviceIn(request)));
    return wanted;
  }

  /** Returns the URIs that a server was asked to watch. */
  private List<String> renew() {
    renewedAt = System.nanoTime();
    Dialogue dialogue =
        conversations
            .describe(source.client(), request == null ? Json.object() : request.meta())
            .build();
    var audience =
        new Audience() {
          @Override
          public void progress(String message) {}

          @Override
          public Optional<Dialogue> dialogue() {
            return Optional.of(dialogue);
          }
        };
    var watched = new ArrayList<String>();
    subscriptions()
        .forEach(
            (uri, device) ->
                originOf(uri, device)
                    .ifPresent(
                        origin -> {
                          var _ =
                              relay.send(
                                  origin,
                                  "resources/subscribe",
                                  Json.object().put("uri", uri),
                                  audience);
                          watched.add(uri);
                        }));
    return watched;
  }

  private Optional<Origin> originOf(String uri, String device) {
    try {
      return relay.withResource(uri, device);
    } catch (RpcError onSeveralDevices) {
      return Optional.empty();
    }
  }

  private void send(String method, ObjectNode params) {
    if (!ended.isDone()) {
      source.notifications().accept(RpcRequest.notification(method, tagged(params)));
    }
  }

  private ObjectNode tagged(ObjectNode fields) {
    if (request != null) {
      fields.putObject("_meta").set(Revisions.SUBSCRIPTION_KEY, request.id());
    }
    return fields;
  }
}
