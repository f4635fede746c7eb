package dev.fleetbridge.protocol.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A well-formed JSON-RPC request, or a notification if it has no id. */
public record RpcRequest(@Nullable JsonNode id, String method, JsonNode params) {
  private static final int MAX_ID_CHARS = 256;

  public static JsonNode parse(byte[] text) {
    try {
      JsonNode message = Json.parse(text);
      if (message.isMissingNode()) {
        throw new RpcError(400, RpcError.PARSE, "The body is empty. Send one JSON-RPC message.");
      }
      return message;
    } catch (Refusal notJson) {
      throw new RpcError(
          400, RpcError.PARSE, notJson.problem().message() + " " + notJson.problem().remedy());
    }
  }

  /** Empty for a client's response, which needs no answer. */
  public static Optional<RpcRequest> of(JsonNode message) {
    if (!"2.0".equals(message.path("jsonrpc").textValue())) {
      throw invalid("A message must be an object with \"jsonrpc\": \"2.0\".");
    }
    if (!message.has("method") && (message.has("result") || message.has("error"))) {
      return Optional.empty();
    }
    if (!message.path("method").isTextual()) {
      throw invalid("A request needs a \"method\" string.");
    }
    if (message.has("id") && idOf(message) == null) {
      throw invalid(
          "An id must be an integer, or a string of at most " + MAX_ID_CHARS + " characters.");
    }
    JsonNode params = message.path("params");
    if (!params.isObject() && !params.isMissingNode() && !params.isNull()) {
      throw invalid("\"params\" must be an object.");
    }
    return Optional.of(new RpcRequest(idOf(message), message.path("method").textValue(), params));
  }

  /** The id of any message, if it has a usable one. */
  public static @Nullable JsonNode idOf(JsonNode message) {
    JsonNode id = message.path("id");
    return id.isIntegralNumber() || (id.isTextual() && id.textValue().length() <= MAX_ID_CHARS)
        ? id
        : null;
  }

  public static ObjectNode notification(String method, ObjectNode params) {
    return Json.object().put("jsonrpc", "2.0").put("method", method).set("params", params);
  }

  public JsonNode meta() {
    return params.path("_meta");
  }

  /** A modern request describes itself, its revision included. */
  public boolean isModern() {
    return meta().has(Revisions.VERSION_KEY);
  }

  private static RpcError invalid(String message) {
    return new RpcError(400, RpcError.INVALID_REQUEST, message);
  }
}
