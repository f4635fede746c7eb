package dev.fleetbridge.gateway.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.mcp.MirroredHeaders;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** The request headers that matter, read in one pass. One that is absent is empty. */
final class Headers {
  private static final String BEARER = "Bearer ";
  private static final int MAX_SESSION_CHARS = 128;

  String bearer = "";
  String origin = "";
  private boolean acceptsEvents;
  private String session = "";
  private String version = "";
  private String method = "";
  private String name = "";
  private final Map<String, String> params = new HashMap<>();

  Headers(HttpRequest request) {
    for (HttpHeader header : request.getHeaders()) {
      switch (header.lowercaseName()) {
        case "authorization" -> bearer = bearerIn(header.value());
        case "origin" -> origin = header.value();
        case "accept" -> acceptsEvents |= header.value().contains("text/event-stream");
        case "mcp-session-id" -> session = header.value();
        case "mcp-protocol-version" -> version = header.value().strip();
        case "mcp-method" -> method = header.value().strip();
        case "mcp-name" -> name = header.value().strip();
        default -> {
          if (header.lowercaseName().startsWith(MirroredHeaders.PARAM)) {
            params.put(header.lowercaseName(), header.value().strip());
          }
        }
      }
    }
  }

  /** One too long to be ours counts as none. */
  String session() {
    return session.length() <= MAX_SESSION_CHARS ? session : "";
  }

  boolean acceptsEvents() {
    return acceptsEvents;
  }

  /** A proxy may route by these headers, so they must say what the body says. */
  void checkAgainst(JsonNode message, Endpoint endpoint) {
    JsonNode params = message.path("params");
    JsonNode described = params.path("_meta").path(Revisions.VERSION_KEY);
    String bodyMethod = message.path("method").asText();
    if (message.isArray() && !version.isEmpty() && !version.equals(Revisions.LEGACY.getLast())) {
      throw new RpcError(
          400,
          RpcError.INVALID_REQUEST,
          "Only revision "
              + Revisions.LEGACY.getLast()
              + " has batches. Send one message at a time.");
    }
    if (!message.has("id") || bodyMethod.isEmpty()) {
      return;
    }
    if (described.isTextual()) {
      expect("MCP-Protocol-Version", version, described.textValue());
      expect("Mcp-Method", method, bodyMethod);
      MirroredHeaders.nameParameter(bodyMethod)
          .ifPresent(
              field -> expect("Mcp-Name", decoded("Mcp-Name", name), params.path(field).asText()));
      if (bodyMethod.equals("tools/call")) {
        endpoint
            .relay()
            .ifPresent(
                relay ->
                    relay
                        .headersOf(params.path("name").asText())
                        .forEach(
                            (header, pointer) ->
                                expectArgument(header, params.path("arguments").at(pointer))));
      }
    } else if (version.equals(Revisions.MODERN)) {
      int code =
          bodyMethod.equals("initialize") ? RpcError.HEADER_MISMATCH : RpcError.INVALID_PARAMS;
      throw new RpcError(
          400,
          code,
          "In revision %s each request needs _meta with %s."
              .formatted(version, Revisions.VERSION_KEY));
    } else if (!version.isEmpty()
        && !Revisions.LEGACY.contains(version)
        && !bodyMethod.equals("initialize")) {
      throw RpcError.unsupportedVersion(version);
    }
  }

  private static void expect(String header, String sent, String inBody) {
    if (!sent.equals(inBody)) {
      throw new RpcError(
          400,
          RpcError.HEADER_MISMATCH,
          "The %s header must be %s, as in the body.".formatted(header, Names.quote(inBody)));
    }
  }

  private void expectArgument(String header, JsonNode argument) {
    String sent = params.get(header);
    if (argument.isMissingNode() || argument.isNull()) {
      if (sent != null) {
        throw new RpcError(
            400,
            RpcError.HEADER_MISMATCH,
            "The body has no argument for the " + header + " header.");
      }
    } else if (sent == null) {
      throw new RpcError(
          400, RpcError.HEADER_MISMATCH, "The " + header + " header must repeat its argument.");
    } else if (!argument.isNumber() || !isSameNumber(decoded(header, sent), argument)) {
      expect(header, decoded(header, sent), argument.asText());
    }
  }

  private static boolean isSameNumber(String sent, JsonNode argument) {
    return sent.matches("-?\\d{1,40}(\\.\\d{1,40})?")
        && new BigDecimal(sent).compareTo(argument.decimalValue()) == 0;
  }

  private static String decoded(String header, String value) {
    return MirroredHeaders.decode(value)
        .orElseThrow(
            () ->
                new RpcError(
                    400,
                    RpcError.HEADER_MISMATCH,
                    "The " + header + " header is not valid base64."));
  }

  private static String bearerIn(String value) {
    return value.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? value.substring(BEARER.length()).strip()
        : "";
  }
}
