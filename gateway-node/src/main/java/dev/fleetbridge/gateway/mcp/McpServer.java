package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Version;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Answers MCP messages, whether they came over HTTP or stdio. No method blocks. */
public final class McpServer {
  private static final int MAX_BATCH = 64;
  private static final int LIST_TTL_MILLIS = 10_000;
  private static final List<String> LOG_LEVELS =
      List.of("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency");
  private static final String BLOCKED_PATH_LEVEL = "warning";
  private static final String CANCELLED = "cancelled";
  private static final String LOG_LEVEL = "log_level";
  private static final ObjectNode SERVER_INFO =
      Json.object().put("name", "fleetbridge").put("version", Version.CURRENT);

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
    } else {
      conversations.setLogLevel(client, message.path(LOG_LEVEL).asText());
    }
  }

  /** Without a session, a request id could be that of another client with the same token. */
  private void share(Source source, String key, JsonNode value) {
    if (!source.session().isEmpty() && value.isValueNode()) {
      siblings.tell(source.endpoint().callerId(), source.session(), Json.object().set(key, value));
    }
  }

  public Exchange handle(JsonNode message, Source source) {
    try {
      return message.isArray()
          ? batch(message, source)
          : RpcRequest.of(message)
              .map(request -> dispatch(request, source))
              .orElseGet(Exchange::silent);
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

  private Exchange dispatch(RpcRequest request, Source source) {
    JsonNode id = request.id();
    if (id == null) {
      if (request.method().equals("notifications/cancelled")) {
        conversations.cancel(source.client(), request.params().path("requestId"));
        share(source, CANCELLED, request.params().path("requestId"));
      }
      return Exchange.silent();
    }
    if (request.isModern()) {
      checkSelfDescription(request.meta());
    }
    return request.method().equals("tools/call")
        ? callTool(request, id, source)
        : Exchange.of(respond(request, answer(request, source)));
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

  private ObjectNode answer(RpcRequest request, Source source) {
    Endpoint endpoint = source.endpoint();
    boolean modern = request.isModern();
    return switch (request.method()) {
      case "tools/list" ->
          list(
              request,
              "tools",
              endpoint.tools().stream().map(endpoint.offerings()::withMeta).toList());
      case "prompts/list" ->
          list(
              request,
              "prompts",
              endpoint.offerings().prompts().stream().map(Prompt::listing).toList());
      case "resources/list" ->
          list(
              request,
              "resources",
              endpoint.offerings().resources().stream().map(Resource::listing).toList());
      case String method when method.equals("prompts/get") && endpoint.logs() ->
          endpoint
              .offerings()
              .prompt(request.params().path("name").asText())
              .orElseThrow(
                  () -> new RpcError(200, RpcError.INVALID_PARAMS, "There is no such prompt."))
              .get(request.params().path("arguments"));
      case String method when method.equals("resources/read") && endpoint.logs() ->
          cacheable(
              endpoint
                  .offerings()
                  .resource(request.params().path("uri").asText())
                  .orElseThrow(
                      () ->
                          new RpcError(200, RpcError.INVALID_PARAMS, "There is no such resource."))
                  .read());
      case "resources/templates/list" -> list(request, "resourceTemplates", List.of());
      case String method when modern && method.equals("server/discover") ->
          cacheable(describe(endpoint).set("supportedVersions", Json.tree(Revisions.ALL)));
      case String method when !modern && method.equals("initialize") ->
          initialize(request, endpoint);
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

  private static ObjectNode initialize(RpcRequest request, Endpoint endpoint) {
    String asked = request.params().path("protocolVersion").asText();
    return describe(endpoint)
        .put(
            "protocolVersion",
            Revisions.LEGACY.contains(asked) ? asked : Revisions.LEGACY.getFirst())
        .set("serverInfo", SERVER_INFO);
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
    return description.put("instructions", endpoint.instructions());
  }

  private ObjectNode setLogLevel(RpcRequest request, Source source) {
    String level = request.params().path("level").asText();
    if (!LOG_LEVELS.contains(level)) {
      throw new RpcError(
          200,
          RpcError.INVALID_PARAMS,
          "level must be one of " + String.join(", ", LOG_LEVELS) + ".");
    }
    conversations.setLogLevel(source.client(), level);
    share(source, LOG_LEVEL, request.params().path("level"));
    return Json.object();
  }

  private static ObjectNode list(RpcRequest request, String name, List<ObjectNode> items) {
    ObjectNode result = Json.object();
    result.putArray(name).addAll(items);
    return request.isModern() ? cacheable(result) : result;
  }

  /** What a caller is shown depends on its token, so no cache may share it. */
  private static ObjectNode cacheable(ObjectNode result) {
    return result.put("ttlMs", LIST_TTL_MILLIS).put("cacheScope", "private");
  }

  private static RpcResponse respond(RpcRequest request, ObjectNode result) {
    if (request.isModern()) {
      result
          .put("resultType", "complete")
          .putObject("_meta")
          .set(Revisions.SERVER_INFO_KEY, SERVER_INFO);
    }
    return RpcResponse.result(request.id(), result);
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
    var response = new CompletableFuture<Optional<RpcResponse>>();
    OpenCall call =
        source
            .endpoint()
            .call(
                name.textValue(),
                arguments instanceof ObjectNode object ? object : Json.object(),
                progressOf(request, source, response));
    Runnable cancel =
        () -> {
          if (response.complete(Optional.empty())) {
            call.cancel().run();
          }
        };
    Runnable closed = conversations.opened(source.client(), id, cancel);
    var _ =
        call.reply()
            .thenApply(reply -> toolResponse(request, source, reply))
            .whenComplete(
                (answer, failure) -> {
                  closed.run();
                  response.complete(
                      Optional.of(
                          failure == null
                              ? answer
                              : RpcError.of(200, Failures.problemOf(failure)).toResponse(id)));
                });
    return new Exchange(response, cancel);
  }

  private static Consumer<String> progressOf(
      RpcRequest request, Source source, CompletableFuture<?> response) {
    JsonNode token = request.meta().path("progressToken");
    if (!token.isTextual() && !token.isIntegralNumber()) {
      return _ -> {};
    }
    var steps = new AtomicLong();
    return message -> {
      if (!response.isDone()) {
        ObjectNode params =
            Json.object().put("progress", steps.incrementAndGet()).put("message", message);
        source
            .notifications()
            .accept(
                RpcRequest.notification(
                    "notifications/progress", params.set("progressToken", token)));
      }
    };
  }

  private RpcResponse toolResponse(RpcRequest request, Source source, Reply reply) {
    if (reply.hasFailure()) {
      Problem problem = Problem.of(reply.getFailure());
      if (problem.code() == ErrorCode.UNKNOWN_TOOL) {
        return new RpcError(200, RpcError.INVALID_PARAMS, problem.render())
            .toResponse(request.id());
      }
      if (problem.code() == ErrorCode.PATH_DENIED && wantsLog(request, source)) {
        ObjectNode params =
            Json.object()
                .put("level", BLOCKED_PATH_LEVEL)
                .put("logger", "fleetbridge")
                .put("data", "Blocked: " + problem.message());
        source.notifications().accept(RpcRequest.notification("notifications/message", params));
      }
    }
    return respond(request, ToolReplies.resultOf(reply, source.endpoint().structured()));
  }

  private boolean wantsLog(RpcRequest request, Source source) {
    String level =
        request.isModern()
            ? request.meta().path(Revisions.LOG_LEVEL_KEY).asText()
            : conversations.logLevel(source.client());
    return source.endpoint().logs()
        && LOG_LEVELS.contains(level)
        && LOG_LEVELS.indexOf(level) <= LOG_LEVELS.indexOf(BLOCKED_PATH_LEVEL);
  }
}
