package dev.fleetbridge.gateway.http;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.runtime.Failures;
import java.util.Map;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/** The responses that sites have in common. */
public final class WebResponses {
  private WebResponses() {}

  public static HttpResponse json(Object value) {
    return HttpResponse.create().withEntity(ContentTypes.APPLICATION_JSON, Json.bytes(value));
  }

  public static HttpResponse redirect(String location) {
    return HttpResponse.create().withStatus(303).addHeader(RawHeader.create("Location", location));
  }

  /** The failure as the command line's {@code --json} gives it, under the nearest status. */
  public static HttpResponse of(Throwable failure) {
    Problem problem = Failures.problemOf(failure);
    return json(Map.of("error", problem)).withStatus(statusOf(problem.code()));
  }

  public static int statusOf(ErrorCode code) {
    return switch (code) {
      case UNAUTHORIZED -> 401;
      case FORBIDDEN,
          TOOL_DISABLED,
          POLICY_DENIED,
          APPROVAL_REQUIRED,
          APPROVAL_DENIED,
          PATH_DENIED,
          READ_ONLY,
          COMMAND_DENIED ->
          403;
      case NOT_FOUND, UNKNOWN_DEVICE, UNKNOWN_TOOL -> 404;
      case ALREADY_EXISTS, CONFLICT -> 409;
      case TOO_LARGE -> 413;
      case BUSY -> 429;
      case INTERNAL, IO_ERROR -> 500;
      case DEVICE_OFFLINE, STORE_UNAVAILABLE, AUDIT_FAILED, GATEWAY_UNREACHABLE -> 503;
      default -> 400;
    };
  }
}
