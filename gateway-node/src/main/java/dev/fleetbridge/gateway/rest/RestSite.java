package dev.fleetbridge.gateway.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.time.InstantSource;
import java.util.Objects;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** Checks a request's signature and nonce, then calls the tool as MCP would. */
public final class RestSite implements Site {
  public static final String ROOT = "/api/v1";

  static final String TOOL_PATH = ROOT + "/tool";
  private static final String OPENAPI_PATH = ROOT + "/openapi.json";

  private final Routes routes;
  private final SigningKeys keys;
  private final Nonces nonces;
  private final InstantSource clock;

  public RestSite(Routes routes, SigningKeys keys, Store store, InstantSource clock) {
    this.routes = routes;
    this.keys = keys;
    this.clock = clock;
    nonces = new Nonces(store, clock);
  }

  @Override
  public HttpResponse serve(WebRequest request) {
    return switch (request.method() + " " + request.target()) {
      case "POST " + TOOL_PATH -> admit(request);
      case "GET " + OPENAPI_PATH -> OpenApi.RESPONSE;
      default ->
          throw new Refusal(
              ErrorCode.NOT_FOUND,
              "Nothing is served at this URL for this method.",
              "Use POST " + TOOL_PATH + " or GET " + OPENAPI_PATH + ", with no query.");
    };
  }

  private HttpResponse admit(WebRequest request) {
    try {
      Signature signature = Signature.of(request, clock.instant());
      Token token = keys.signerOf(signature, routes.directory().current());
      ToolRequest call = ToolRequest.of(request.json());
      if (!nonces.spend(token.id(), signature, call.mayChange())) {
        throw Signature.refuse(
            "This nonce was used already, so nothing ran this time.",
            "Give every request a new nonce.");
      }
      request.isFrom(token);
      return call(token, call);
    } catch (Refusal refused) {
      if (refused.problem().code() == ErrorCode.UNAUTHORIZED) {
        String detail = "from " + request.peer() + ": " + refused.problem().message();
        routes.audit().noteStranger(AuditRecord.event("auth_refused", null, detail));
      }
      throw refused;
    }
  }

  private HttpResponse call(Token token, ToolRequest request) {
    boolean structured = request.format() == ToolRequest.Format.JSON;
    Reply reply =
        routes
            .endpoint(token, Routes.ALL_TOOLSETS, structured)
            .call(
                request.tool(),
                Objects.requireNonNullElseGet(request.arguments(), Json::object),
                _ -> {})
            .reply()
            .join();
    ObjectNode answer = Json.object().put("request_id", reply.getId());
    if (reply.hasFailure()) {
      Problem problem = Problem.of(reply.getFailure());
      return WebResponses.json(answer.putPOJO("error", problem)).withStatus(statusOf(problem));
    }
    if (structured) {
      // Parsed and not pasted, so that a device cannot write into the response around it.
      answer.set("result", Json.parse(reply.getBody().toByteArray()));
    } else {
      answer.put("text", reply.getBody().toStringUtf8());
    }
    for (Attachment image : reply.getImagesList()) {
      answer
          .withArrayProperty("images")
          .addObject()
          .put("mime_type", image.getMimeType())
          .put("data", image.getData().toByteArray());
    }
    return WebResponses.json(answer);
  }

  private static int statusOf(Problem problem) {
    return switch (problem.code()) {
      case STILL_RUNNING, OUTCOME_UNKNOWN, TIMED_OUT -> 504;
      case NOT_RUN, DEVICE_PAUSED -> 503;
      default -> WebResponses.statusOf(problem.code());
    };
  }
}
