package dev.fleetbridge.cli.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Puts one command to the gateway, once, as the tunnel's token. */
record Relay(HttpClient http, Map<String, URI> channels, String token) {
  private static final List<String> RETURNED_HEADERS =
      List.of("Mcp-Session-Id", "Mcp-Protocol-Version");
  private static final String DATA = "data:";
  private static final int INTERNAL_ERROR = -32603;
  private static final Duration CANCEL_LIMIT = Duration.ofSeconds(5);

  /** Takes what the gateway says before its response. */
  interface Listener {
    void hear(JsonNode notification) throws InterruptedException;
  }

  static ObjectNode response(String type, int status) {
    return Json.object().put("resp_type", type).put("resp_code", status);
  }

  ObjectNode carry(Errand errand, Listener listener) throws InterruptedException {
    if (!channels.containsKey(errand.channel())) {
      return failure(
          errand, 404, "This tunnel serves no channel " + Names.quote(errand.channel()) + ".");
    }
    HttpRequest request;
    try {
      request = requestFor(errand);
    } catch (IllegalArgumentException malformed) {
      return failure(errand, 400, "A header of the request is malformed, so nothing ran.");
    }
    try {
      HttpResponse<InputStream> reply =
          http.send(request, HttpResponse.BodyHandlers.ofInputStream());
      try (InputStream body = reply.body()) {
        return responseOf(errand, reply, messageIn(reply, body, listener));
      }
    } catch (ConnectException unreachable) {
      return failure(errand, 502, "The gateway is not running, so nothing ran.");
    } catch (IOException | Refusal lost) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return failure(errand, 502, GatewayClient.lostGateway().render());
    }
  }

  /** A client of the `initialize` revisions cancels by a message, and not by hanging up. */
  void cancel(Errand errand) {
    if (errand.isRequest()
        && !errand.message().at("/params/_meta").has(Revisions.VERSION_KEY)
        && hasSession(errand)) {
      ObjectNode params = Json.object().set("requestId", errand.message().get("id"));
      var _ =
          http.sendAsync(
              post(errand, RpcRequest.notification("notifications/cancelled", params))
                  .timeout(CANCEL_LIMIT)
                  .build(),
              HttpResponse.BodyHandlers.discarding());
    }
  }

  /** Without one, the same request id may be another conversation's. */
  private static boolean hasSession(Errand errand) {
    return errand
        .headers()
        .propertyStream()
        .anyMatch(header -> header.getKey().equalsIgnoreCase("Mcp-Session-Id"));
  }

  private HttpRequest requestFor(Errand errand) {
    return errand.type().equals(Tunnel.TERMINATION)
        ? builder(errand).DELETE().build()
        : post(errand, errand.message()).build();
  }

  private HttpRequest.Builder post(Errand errand, JsonNode message) {
    return builder(errand)
        .header("Content-Type", "application/json")
        .header("Accept", "application/json, text/event-stream")
        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(message)));
  }

  /** Only MCP's own headers pass, so that the far side cannot choose who it is. */
  private HttpRequest.Builder builder(Errand errand) {
    HttpRequest.Builder request = HttpRequest.newBuilder(channels.get(errand.channel()));
    for (var header : errand.headers().properties()) {
      if (header.getKey().toLowerCase(Locale.ROOT).startsWith("mcp-")) {
        header.getValue().forEach(value -> request.header(header.getKey(), value.asText()));
      }
    }
    return request.header("Authorization", "Bearer " + token);
  }

  /** The gateway writes each event's message as one line. */
  private static JsonNode messageIn(HttpResponse<?> reply, InputStream body, Listener listener)
      throws IOException, InterruptedException {
    if (!reply.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream")) {
      return Json.parse(body.readAllBytes());
    }
    var lines = new BufferedReader(new InputStreamReader(body, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith(DATA)) {
        JsonNode message = Json.parse(line.substring(DATA.length()));
        if (!message.has("method")) {
          return message;
        }
        listener.hear(message);
      }
    }
    return Json.MAPPER.missingNode();
  }

  private static ObjectNode responseOf(Errand errand, HttpResponse<?> reply, JsonNode message) {
    if (errand.isRequest() && message.isMissingNode()) {
      return failure(errand, 502, "The request was cancelled. It may have run.");
    }
    ObjectNode response = answer(errand, reply.statusCode(), message);
    for (String name : RETURNED_HEADERS) {
      reply
          .headers()
          .allValues(name)
          .forEach(
              value ->
                  response.withObjectProperty("resp_headers").withArrayProperty(name).add(value));
    }
    return response;
  }

  private static ObjectNode failure(Errand errand, int status, String why) {
    return answer(
        errand, status, new RpcError(status, INTERNAL_ERROR, why).toResponse(null).json());
  }

  private static ObjectNode answer(Errand errand, int status, JsonNode message) {
    if (errand.type().equals(Tunnel.TERMINATION)) {
      return response("session_termination_response", status);
    }
    if (!errand.isRequest() && !message.isArray()) {
      return response("notify_ack", status);
    }
    // A refusal made before the body was read has no id.
    if (message instanceof ObjectNode single) {
      single.set("id", errand.message().get("id"));
    }
    ObjectNode response = response("jsonrpc_response", status).set("resp_json", message);
    response.putObject("resp_headers").putArray("Content-Type").add("application/json");
    return response;
  }
}
