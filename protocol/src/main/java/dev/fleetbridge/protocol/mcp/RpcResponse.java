package dev.fleetbridge.protocol.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC response, or a batch of them, and the status that carries it over HTTP. */
public record RpcResponse(int status, JsonNode json) {

  public static RpcResponse result(@Nullable JsonNode id, ObjectNode result) {
    return of(200, id, "result", result);
  }

  public static RpcResponse of(int status, @Nullable JsonNode id, String kind, ObjectNode value) {
    ObjectNode json = Json.object().put("jsonrpc", "2.0");
    json.set("id", id);
    return new RpcResponse(status, json.set(kind, value));
  }
}
