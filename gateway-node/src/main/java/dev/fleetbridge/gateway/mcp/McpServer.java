package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.upstream.Relay;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.mcp.LogLevels;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.runtime.Failures;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Answers MCP messages, whether they came over HTTP or stdio. No method blocks. */
public final class McpServer {
  private static final int MAX_BATCH = 64;
  private static final String CANCELLED = "cancelled";
  private static final String ANSWER = "answer";
  private static final String UPDATE = "update";

  private final Questions questions = new Questions();
  private final Listeners listeners = new Listeners();
  private final Conversations conversations = new Conversations();
  private volatile Siblings siblings = (_, _, _) -> {};

  /** The other gateways of a cluster, where the rest of a client's requests may have gone. */
  public interface Siblings {
    void tell(String callerId, String session, JsonNode message);
  }

  /**
   * Where a message came from.
   *
   * @param session what tells this client from others with the same token
   * @param notifications takes those that belong to the message, from any thread
   */
  public record Source(Endpoint endpoint, String session, Consumer<ObjectNode> notifications) {
    Conversations.Client client() {
      return new Conversations.Client(endpoint.callerId(), session);
    }
  }

  /** Whether every tool call has been answered. */
  public boolean isIdle() {
    return conversations.isIdle();
  }

  public void shareWith(Siblings siblings) {
    this.siblings = siblings;
  }

  /** Acts on what another gateway's server told its {@link Siblings}. */
  public void overhear(String callerId, String session, JsonNode message) {
    var client = new Conversations.Client(callerId, session);
    if (message.has(CANCELLED)) {
      conversations.cancel(client, message.path(CANCELLED));
    } else if (message.has(ANSWER)) {
      questions.answer(client, message.path(ANSWER));
    } else if (message.has(UPDATE)) {
      listeners.updated(
          message.path(Relay.DEVICE).asText(),
          ResourceUpdate.newBuilder()
              .setUri(message.path(UPDATE).asText())
              .setServer(message.path("server").asText())
              .setClient(message.path("client").asText())
              .build());
    } else {
      conversations.note(client, message);
    }
  }

  /** Without a session, a request id could be that of another client with the same token. */
  private void share(Source source, JsonNode message) {
    if (!source.session().isEmpty()) {
      siblings.tell(source.endpoint().callerId(), source.session(), message);
    }
  }

  private ObjectNode note(Source source, ObjectNode note) {
    conversations.note(source.client(), note);
    share(source, note);
    return Json.object();
  }

  /** Tells the subscribers of a device's resource, on every gateway. */
  public void resourceUpdated(String device, ResourceUpdate update) {
    listeners.updated(device, update);
    siblings.tell(
        "",
        "",
        Json.object()
            .put(UPDATE, update.getUri())
            .put(Relay.DEVICE, device)
            .put("server", update.getServer())
            .put("client", update.getClient()));
  }

  /** The id of the HTTP session that this {@code initialize} opens. */
  public static String newSession(JsonNode initialize, boolean canBeAsked) {
    return Conversations.newSession(
        canBeAsked ? Ability.declaredIn(initialize.at("/params/capabilities")) : 0);
  }

  /** Tells a legacy client of changes until it is cancelled. Empty where nothing changes. */
  public Optional<Exchange> listen(Source source) {
    return source
        .endpoint()
        .relay()
        .map(relay -> listeners.add(new Listener(source, relay, conversations, null)));
  }

  void stopListening(Source source) {
    listeners.close(source.client());
  }

  /** Ends every stream of change notices, so that its client moves to another gateway. */
  public void stopListening() {
    listeners.closeAll();
  }

  public Exchange handle(JsonNode message, Source source) {
    try {
      return message.isArray()
          ? batch(message, source)
          : RpcRequest.of(message)
              .map(request -> dispatch(request, source))
              .orElseGet(() -> takeAnswer(message, source));
    } catch (RpcError error) {
      return Exchange.of(error.toResponse(RpcRequest.idOf(message)));
    } catch (RuntimeException failure) {
      return Exchange.of(
          RpcError.of(503, Failures.problemOf(failure)).toResponse(RpcRequest.idOf(message)));
    }
  }

  /** Only revision 2025-03-26 has batches. */
  private Exchange batch(JsonNode messages, Source source) {
    if (messages.isEmpty()
        || messages.size() > MAX_BATCH
        || messages
            .valueStream()
            .anyMatch(
                item -> item.isArray() || item.at("/params/_meta").has(Revisions.VERSION_KEY))) {
      throw new RpcError(
          400,
          RpcError.INVALID_REQUEST,
          "A batch holds 1 to " + MAX_BATCH + " messages of revision 2025-03-26.");
    }
    List<Exchange> parts = messages.valueStream().map(item -> handle(item, source)).toList();
    var all =
        CompletableFuture.allOf(
            parts.stream().map(Exchange::response).toArray(CompletableFuture[]::new));
    return new Exchange(
        all.thenApply(
            _ -> {
              ArrayNode responses = Json.MAPPER.createArrayNode();
              parts.forEach(
                  part ->
                      part.response().join().ifPresent(response -> responses.add(response.json())));
              return responses.isEmpty()
                  ? Optional.empty()
                  : Optional.of(new RpcResponse(200, responses));
            }),
        () -> parts.forEach(part -> part.cancel().run()));
  }

  private Exchange takeAnswer(JsonNode response, Source source) {
    if (!questions.answer(source.client(), response)) {
      share(source, Json.object().set(ANSWER, response));
    }
    return Exchange.silent();
  }

  private Exchange dispatch(RpcRequest request, Source source) {
    JsonNode id = request.id();
    if (id == null) {
      takeNotification(request, source);
      return Exchange.silent();
    }
    if (request.isModern()) {
      checkSelfDescription(request.meta());
    }
    if (request.method().equals("tools/call")) {
      return callTool(request, id, source);
    }
    Optional<Relay> relay = source.endpoint().relay();
    if (relay.isPresent()
        && request.isModern()
        && request.method().equals("subscriptions/listen")) {
      Exchange stream = listeners.add(new Listener(source, relay.get(), conversations, request));
      var _ = stream.response().thenRun(conversations.opened(source.client(), id, stream.cancel()));
      return stream;
    }
    return switch (answererOf(request, source, relay.isPresent())) {
      case Offered.Here(ObjectNode result) -> Exchange.of(Results.respond(request, result));
      case Offered.OnDevice(var starter) ->
          new ClientCall(request, source, conversations, questions, starter).start(id);
    };
  }

  private void takeNotification(RpcRequest notification, Source source) {
    JsonNode cancelled = notification.params().path("requestId");
    if (notification.method().equals("notifications/cancelled") && cancelled.isValueNode()) {
      conversations.cancel(source.client(), cancelled);
      share(source, Json.object().set(CANCELLED, cancelled));
    } else if (notification.method().equals("notifications/roots/list_changed")) {
      note(source, Json.object().put(Conversations.ROOTS_VERSION, Secrets.hex(8)));
    }
  }

  private static void checkSelfDescription(JsonNode meta) {
    if (!meta.path(Revisions.VERSION_KEY).isTextual()
        || !meta.path(Revisions.CAPABILITIES_KEY).isObject()) {
      throw new RpcError(
          400,
          RpcError.INVALID_PARAMS,
          "_meta needs the string %s and the object %s."
              .formatted(Revisions.VERSION_KEY, Revisions.CAPABILITIES_KEY));
    }
    String version = meta.path(Revisions.VERSION_KEY).textValue();
    if (!version.equals(Revisions.MODERN)) {
      throw RpcError.unsupportedVersion(version);
    }
  }

  private Offered.Answerer answererOf(RpcRequest request, Source source, boolean relays) {
    Endpoint endpoint = source.endpoint();
    return switch (request.method()) {
      case String method when endpoint.logs() && method.equals("prompts/get") ->
          Offered.prompt(request, endpoint);
      case String method when endpoint.logs() && method.equals("resources/read") ->
          Offered.resource(request, endpoint);
      case String method when relays && method.equals("completion/complete") ->
          Offered.completion(request, endpoint);
      case String method
          when relays && !request.isModern() && method.equals("resources/subscribe") ->
          subscribe(request, source);
      case String method
          when relays && !request.isModern() && method.equals("resources/unsubscribe") ->
          new Offered.Here(
              note(
                  source,
                  Json.object()
                      .put(Conversations.UNSUBSCRIBED, request.params().path("uri").asText())));
      default -> new Offered.Here(answer(request, source));
    };
  }

  private ObjectNode answer(RpcRequest request, Source source) {
    Endpoint endpoint = source.endpoint();
    boolean modern = request.isModern();
    for (ListKind kind : ListKind.values()) {
      if (kind.method().equals(request.method())) {
        return Results.list(request, kind, Offered.list(kind, endpoint));
      }
    }
    return switch (request.method()) {
      case String method when modern && method.equals("server/discover") ->
          Results.cacheable(describe(endpoint).set("supportedVersions", Json.tree(Revisions.ALL)));
      case String method when !modern && method.equals("initialize") -> initialize(request, source);
      case String method when !modern && method.equals("ping") -> Json.object();
      case String method when !modern && method.equals("logging/setLevel") && endpoint.logs() ->
          setLogLevel(request, source);
      default -> {
        endpoint.refused(request.method());
        throw new RpcError(
            modern ? 404 : 200,
            RpcError.UNKNOWN_METHOD,
            "The method "
                + Names.quote(request.method())
                + " is not served. Use tools/list and tools/call.");
      }
    };
  }

  private ObjectNode initialize(RpcRequest request, Source source) {
    // Over HTTP there is no session yet, and its id will carry the abilities.
    if (!source.session().isEmpty()) {
      conversations.note(
          source.client(),
          Json.object()
              .put(
                  Conversations.ABILITIES,
                  Ability.declaredIn(request.params().path("capabilities"))));
    }
    String asked = request.params().path("protocolVersion").asText();
    return describe(source.endpoint())
        .put(
            "protocolVersion",
            Revisions.LEGACY.contains(asked) ? asked : Revisions.LEGACY.getFirst())
        .set("serverInfo", Results.SERVER_INFO);
  }

  private static ObjectNode describe(Endpoint endpoint) {
    ObjectNode description = Json.object();
    ObjectNode capabilities = description.putObject("capabilities");
    capabilities.putObject("tools");
    if (endpoint.logs()) {
      capabilities.putObject("logging");
      capabilities.putObject("prompts");
      capabilities.putObject("resources");
    }
    if (endpoint.relay().isPresent()) {
      for (ListKind kind : ListKind.values()) {
        capabilities.withObjectProperty(kind.capability()).put("listChanged", true);
      }
      capabilities.withObjectProperty("resources").put("subscribe", true);
      capabilities.putObject("completions");
    }
    return description.put("instructions", endpoint.instructions());
  }

  private ObjectNode setLogLevel(RpcRequest request, Source source) {
    String level = request.params().path("level").asText();
    if (!LogLevels.ALL.contains(level)) {
      throw new RpcError(
          200,
          RpcError.INVALID_PARAMS,
          "level must be one of " + String.join(", ", LogLevels.ALL) + ".");
    }
    return note(source, Json.object().put(Conversations.LOG_LEVEL, level));
  }

  private Offered.Answerer subscribe(RpcRequest request, Source source) {
    Offered.Answerer answerer = Offered.resource(request, source.endpoint());
    if (conversations.wishesOf(source.client()).subscriptions().size()
        >= Listener.MAX_SUBSCRIPTIONS) {
      throw new RpcError(
          200,
          RpcError.INVALID_PARAMS,
          "A client watches at most " + Listener.MAX_SUBSCRIPTIONS + " resources.");
    }
    note(
        source,
        Json.object()
            .put(Conversations.SUBSCRIBED, request.params().path("uri").asText())
            .put(Relay.DEVICE, Offered.deviceIn(request)));
    return answerer;
  }

  private Exchange callTool(RpcRequest request, JsonNode id, Source source) {
    JsonNode name = request.params().path("name");
    JsonNode arguments = request.params().path("arguments");
    if (!name.isTextual()
        || !(arguments.isObject() || arguments.isMissingNode() || arguments.isNull())) {
      throw new RpcError(
          200,
          RpcError.INVALID_PARAMS,
          "tools/call needs a \"name\" string, and \"arguments\" must be an object.");
    }
    ObjectNode given = arguments instanceof ObjectNode object ? object : Json.object();
    return new ClientCall(
            request,
            source,
            conversations,
            questions,
            audience -> source.endpoint().call(name.textValue(), given, audience))
        .start(id);
  }
}
