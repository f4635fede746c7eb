package dev.fleetbridge.cli.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An MCP client of either era that answers questions, and keeps every notification. */
final class AskedClient {
  final List<JsonNode> notices = new CopyOnWriteArrayList<>();
  final List<JsonNode> questions = new CopyOnWriteArrayList<>();

  private final RawMcp raw;
  private final boolean modern;
  private final JsonNode capabilities;
  private final AtomicInteger lastId = new AtomicInteger();
  private UnaryOperator<JsonNode> answerer = _ -> null;
  private String session = "none";
  private String logLevel = "";

  /** JSON in this class may have single quotes. */
  AskedClient(RawMcp raw, String era, String capabilities) {
    this.raw = raw;
    this.capabilities = json(capabilities);
    modern = era.equals("modern");
    if (!modern) {
      ObjectNode params =
          json("{'protocolVersion': '2025-11-25'}").set("capabilities", this.capabilities);
      session =
          raw.post(RawMcp.message(0, "initialize", params).toString())
              .headers()
              .firstValue("Mcp-Session-Id")
              .orElseThrow();
    }
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static ObjectNode json(String text, Object... values) {
    return (ObjectNode) Json.parse(text.formatted(values).replace('\'', '"').getBytes(UTF_8));
  }

  /** A legacy client refuses a question whose answer is null. */
  AskedClient answering(UnaryOperator<JsonNode> answerer) {
    this.answerer = answerer;
    return this;
  }

  AskedClient loggingFrom(String level) {
    logLevel = level;
    if (!modern) {
      request("logging/setLevel", Json.object().put("level", level));
    }
    return this;
  }

  RawMcp.Answer call(String tool, Object... namesAndValues) {
    JsonNode response = request("tools/call", params(tool, namesAndValues));
    assertThat(response.has("result")).as("%s", response).isTrue();
    return new RawMcp.Answer(response.path("result"));
  }

  static ObjectNode params(String tool, Object... namesAndValues) {
    return RawMcp.toolCall(0, tool, namesAndValues).withObjectProperty("params");
  }

  /** The final response, after as many rounds as it takes. */
  JsonNode request(String method, ObjectNode params) {
    JsonNode response = round(method, params);
    while (response.at("/result/resultType").asText().equals("input_required")) {
      response = round(method, answered(params, response));
    }
    return response;
  }

  /** The parameters of the round after this response. */
  ObjectNode answered(ObjectNode params, JsonNode response) {
    ObjectNode next = params.deepCopy();
    response
        .at("/result/inputRequests")
        .forEachEntry(
            (key, question) ->
                next.withObjectProperty("inputResponses").set(key, answer(question)));
    return response.path("result").has("requestState")
        ? next.set("requestState", response.at("/result/requestState"))
        : next;
  }

  JsonNode round(String method, ObjectNode params) {
    try (Stream<String> lines = open(method, params)) {
      return read(lines);
    }
  }

  /** Starts a call that is expected to last, and returns what cancels it. */
  Runnable begin(String tool) {
    Stream<String> lines = inBackground(open("tools/call", params(tool)));
    ObjectNode cancel =
        RpcRequest.notification(
            "notifications/cancelled", Json.object().put("requestId", lastId.get()));
    return modern ? lines::close : () -> tell(cancel);
  }

  /** Hears of changes to the tools and to this resource, until the stream is closed. */
  Stream<String> listen(String uri) {
    if (modern) {
      return inBackground(
          open(
              "subscriptions/listen",
              json(
                  "{'notifications': {'toolsListChanged': true, 'resourceSubscriptions': ['%s']}}",
                  uri)));
    }
    request("resources/subscribe", Json.object().put("uri", uri));
    return inBackground(
        send(
            HttpRequest.newBuilder(raw.request("", "Mcp-Session-Id", session), (_, _) -> true)
                .GET()
                .build()));
  }

  List<JsonNode> heard(String kind) {
    return notices.stream()
        .filter(notice -> notice.path("method").asText().equals("notifications/" + kind))
        .map(notice -> notice.path("params"))
        .toList();
  }

  void tell(JsonNode message) {
    assertThat(raw.post(message.toString(), "Mcp-Session-Id", session).statusCode()).isEqualTo(202);
  }

  private Stream<String> open(String method, ObjectNode given) {
    ObjectNode params = given.deepCopy();
    ObjectNode meta = params.withObjectProperty("_meta").put("progressToken", "mine");
    String[] headers = {"Mcp-Session-Id", session};
    if (modern) {
      meta.put(Revisions.VERSION_KEY, Revisions.MODERN)
          .put(Revisions.LOG_LEVEL_KEY, logLevel)
          .set(Revisions.CAPABILITIES_KEY, capabilities);
      String name = params.path("name").asText(params.path("uri").asText());
      headers =
          new String[] {
            "MCP-Protocol-Version", Revisions.MODERN, "Mcp-Method", method, "Mcp-Name", name
          };
    }
    return send(
        raw.request(RawMcp.message(lastId.incrementAndGet(), method, params).toString(), headers));
  }

  private static Stream<String> send(HttpRequest request) {
    return RawMcp.HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofLines()).join().body();
  }

  private Stream<String> inBackground(Stream<String> lines) {
    var _ = CompletableFuture.supplyAsync(() -> read(lines), Thread::startVirtualThread);
    return lines;
  }

  private JsonNode read(Stream<String> lines) {
    JsonNode response = Json.object();
    for (Iterator<String> rest = lines.iterator(); rest.hasNext(); ) {
      String line = rest.next().replaceFirst("^data: ", "");
      JsonNode message = Json.parse((line.startsWith("{") ? line : "").getBytes(UTF_8));
      if (message.has("method") && message.has("id")) {
        JsonNode answer = answer(message);
        ObjectNode reply = json("{'jsonrpc': '2.0'}").set("id", message.path("id"));
        tell(
            answer == null
                ? reply.set("error", json("{'code': -1, 'message': 'The user said no.'}"))
                : reply.set("result", answer));
      } else if (message.has("method")) {
        notices.add(message);
      } else if (message.isObject()) {
        response = message;
      }
    }
    return response;
  }

  private JsonNode answer(JsonNode question) {
    questions.add(question);
    return answerer.apply(question);
  }
}
