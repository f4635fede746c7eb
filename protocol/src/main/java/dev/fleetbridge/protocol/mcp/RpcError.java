package dev.fleetbridge.protocol.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import org.jspecify.annotations.Nullable;

/** A request that breaks the protocol, with the HTTP status that MCP gives its kind. */
public final class RpcError extends RuntimeException {
  private static final long serialVersionUID = 1;

  public static final int PARSE = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int UNKNOWN_METHOD = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL = -32603;
  public static final int RESOURCE_NOT_FOUND = -32002;
  public static final int HEADER_MISMATCH = -32020;
  public static final int MISSING_CAPABILITY = -32021;
  public static final int UNSUPPORTED_VERSION = -32022;

  /** Our own code, outside the reserved range. The data holds the {@link ErrorCode}. */
  public static final int REFUSED = 1000;

  private final int status;
  private final int code;
  private final transient @Nullable JsonNode data;

  public RpcError(int status, int code, String message) {
    this(status, code, message, null);
  }

  public RpcError(int status, int code, String message, @Nullable JsonNode data) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.data = data;
  }

  public static RpcError of(int status, Problem problem) {
    return new RpcError(
        status, REFUSED, problem.render(), Json.object().put("code", problem.code().name()));
  }

  public static RpcError tooLarge() {
    return of(
        413,
        new Problem(
            ErrorCode.TOO_LARGE,
            "The message is over the limit of "
                + (Limits.MESSAGE_BYTES >> 20)
                + " MiB, so nothing ran.",
            "Send less at a time. write_file can append."));
  }

  public static RpcError unsupportedVersion(String requested) {
    ObjectNode data = Json.object().put("requested", requested);
    data.set("supported", Json.tree(Revisions.ALL));
    return new RpcError(
        400,
        UNSUPPORTED_VERSION,
        "Unsupported protocol version. Use one of " + String.join(", ", Revisions.ALL) + ".",
        data);
  }

  public RpcResponse toResponse(@Nullable JsonNode id) {
    ObjectNode error = Json.object().put("code", code).put("message", getMessage());
    if (data != null) {
      error.set("data", data);
    }
    return RpcResponse.of(status, id, "error", error);
  }
}
