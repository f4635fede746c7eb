package dev.fleetbridge.gateway.mcp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.protocol.tools.Verbatim;
import dev.fleetbridge.runtime.Version;
import java.util.List;
import java.util.Set;

/** Results and errors as each era writes them. */
final class Results {
  static final ObjectNode SERVER_INFO =
      Json.object().put("name", "fleetbridge").put("version", Version.CURRENT);

  private static final int LIST_TTL_MILLIS = 10_000;

  /** Errors that speak of the device's own exchange with its server, and would mislead a client. */
  private static final Set<Integer> NOT_THE_CLIENTS =
      Set.of(RpcError.HEADER_MISMATCH, RpcError.UNSUPPORTED_VERSION);

  private static final int LEGACY_URL_NEEDED = -32042;

  private Results() {}

  static RpcResponse respond(RpcRequest request, ObjectNode result) {
    if (request.isModern()) {
      if (!Verbatim.asks(result)) {
        result.put("resultType", "complete");
      }
      (result.get("_meta") instanceof ObjectNode meta ? meta : result.putObject("_meta"))
          .set(Revisions.SERVER_INFO_KEY, SERVER_INFO);
    }
    return RpcResponse.result(request.id(), result);
  }

  static ObjectNode list(RpcRequest request, ListKind kind, List<ObjectNode> entries) {
    ObjectNode result = Json.object();
    result.putArray(kind.field()).addAll(entries);
    if (request.isModern()) {
      return cacheable(result);
    }
    // The legacy era allows only objects here, and one other schema would hide every tool.
    entries.stream()
        .filter(
            entry ->
                entry.has("outputSchema")
                    && !entry.at("/outputSchema/type").asText().equals("object"))
        .forEach(entry -> entry.remove("outputSchema"));
    return result;
  }

  /** What a caller is shown depends on its token, so no cache may share it. */
  static ObjectNode cacheable(ObjectNode result) {
    return result.put("ttlMs", LIST_TTL_MILLIS).put("cacheScope", "private");
  }

  /** An upstream server's response, from whichever era, in the era of the request. */
  static RpcResponse passOn(RpcRequest request, JsonNode response) {
    if (!(response.get("result") instanceof ObjectNode result)) {
      return errorOf(request, response.path("error")).toResponse(request.id());
    }
    if (!request.isModern()) {
      result.remove(List.of("resultType", "ttlMs", "cacheScope"));
      JsonNode value = result.get("structuredContent");
      if (value != null && !value.isObject()) {
        result.putObject("structuredContent").set("result", value);
      }
    } else if (request.method().equals("resources/read") && !Verbatim.asks(result)) {
      result.put("ttlMs", Math.max(0, result.path("ttlMs").asLong())).put("cacheScope", "private");
    }
    return respond(request, result);
  }

  static RpcError noSuchResource(RpcRequest request, String uri) {
    return new RpcError(
        200,
        request.isModern() ? RpcError.INVALID_PARAMS : RpcError.RESOURCE_NOT_FOUND,
        "There is no such resource.",
        Json.object().put("uri", uri));
  }

  private static RpcError errorOf(RpcRequest request, JsonNode error) {
    int code = error.path("code").asInt(RpcError.INTERNAL);
    JsonNode data = error.get("data");
    if (NOT_THE_CLIENTS.contains(code) || (request.isModern() && code == LEGACY_URL_NEEDED)) {
      code = RpcError.INTERNAL;
    } else if (request.method().equals("resources/read")
        && (code == RpcError.RESOURCE_NOT_FOUND || code == RpcError.INVALID_PARAMS)) {
      code = request.isModern() ? RpcError.INVALID_PARAMS : RpcError.RESOURCE_NOT_FOUND;
      data = requireNonNullElse(data, Json.object().set("uri", request.params().path("uri")));
    }
    return new RpcError(
        request.isModern() && code == RpcError.MISSING_CAPABILITY ? 400 : 200,
        code,
        error.path("message").asText("The upstream server failed."),
        data);
  }
}
