package dev.fleetbridge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.util.Base64;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** The request headers that matter, read in one pass. One that is absent is empty. */
final class Headers {
  private static final String BEARER = "Bearer ";
  private static final String ENCODED_START = "=?base64?";
  private static final String ENCODED_END = "?=";

  String bearer = "";
  String origin = "";
  String accept = "";
  String session = "";
  private String version = "";
  private String method = "";
  private String name = "";

  Headers(HttpRequest request) {
    for (HttpHeader header : request.getHeaders()) {
      switch (header.lowercaseName()) {
        case "authorization" -> bearer = bearerIn(header.value());
        case "origin" -> origin = header.value();
        case "accept" -> accept = header.value();
        case "mcp-session-id" -> session = header.value();
        case "mcp-protocol-version" -> version = header.value().strip();
        case "mcp-method" -> method = header.value().strip();
        case "mcp-name" -> name = header.value().strip();
        default -> {}
      }
    }
  }

  boolean acceptsEvents() {
    return accept.contains("text/event-stream");
  }

  /** A proxy may route by these headers, so they must say what the body says. */
  void checkAgainst(JsonNode message) {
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
      if (bodyMethod.equals("tools/call")) {
        expect("Mcp-Name", decoded(name), params.path("name").asText());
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

  private static String decoded(String value) {
    if (!value.startsWith(ENCODED_START)
        || !value.endsWith(ENCODED_END)
        || value.length() < ENCODED_START.length() + ENCODED_END.length()) {
      return value;
    }
    try {
      return new String(
          Base64.getDecoder()
              .decode(
                  value.substring(ENCODED_START.length(), value.length() - ENCODED_END.length())),
          UTF_8);
    } catch (IllegalArgumentException notBase64) {
      throw new RpcError(400, RpcError.HEADER_MISMATCH, "The Mcp-Name header is not valid base64.");
    }
  }

  private static String bearerIn(String value) {
    return value.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? value.substring(BEARER.length()).strip()
        : "";
  }
}
