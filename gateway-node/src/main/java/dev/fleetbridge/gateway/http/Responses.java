package dev.fleetbridge.gateway.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Version;
import java.util.concurrent.CompletionException;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.util.ByteString;

/** The HTTP responses that are sent whole. */
final class Responses {
  private Responses() {}

  static HttpResponse of(RpcResponse response) {
    return HttpResponse.create()
        .withStatus(response.status())
        .withEntity(
            ContentTypes.APPLICATION_JSON, ByteString.fromArrayUnsafe(Json.bytes(response.json())));
  }

  /** Says what is served here, to someone who has no MCP client at hand. */
  static HttpResponse card(Endpoint endpoint, String path) {
    ObjectNode card =
        Json.object()
            .put("service", "fleetbridge")
            .put("version", Version.CURRENT)
            .put("mcp_path", path);
    card.putArray("tools")
        .addAll(endpoint.tools().stream().map(tool -> tool.path("name")).toList());
    return HttpResponse.create().withEntity(ContentTypes.APPLICATION_JSON, Json.bytes(card));
  }

  static HttpResponse refusal(int status, ErrorCode code, String message, String remedy) {
    return of(RpcError.of(status, new Problem(code, message, remedy)).toResponse(null));
  }

  static HttpResponse of(Throwable failure) {
    if ((failure instanceof CompletionException ? failure.getCause() : failure)
        instanceof RpcError error) {
      return of(error.toResponse(null));
    }
    Problem problem = Failures.problemOf(failure);
    int status =
        switch (problem.code()) {
          case UNAUTHORIZED -> 401;
          case FORBIDDEN, POLICY_DENIED -> 403;
          case NOT_FOUND -> 404;
          case INVALID_ARGUMENT -> 400;
          case INTERNAL -> 500;
          default -> 503;
        };
    HttpResponse response = of(RpcError.of(status, problem).toResponse(null));
    return status == 401
        ? response.addHeader(RawHeader.create("WWW-Authenticate", "Bearer realm=\"fleetbridge\""))
        : response;
  }
}
