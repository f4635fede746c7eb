package dev.fleetbridge.gateway.oauth.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.Clients;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.util.List;
import java.util.Map;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/** The endpoints that a client calls by itself. They answer in OAuth's JSON, failures too. */
record ClientSite(AuthorizationServer server) implements Site {

  @Override
  public HttpResponse serve(WebRequest request) {
    return answer(request).addHeader(RawHeader.create("Cache-Control", "no-store"));
  }

  private HttpResponse answer(WebRequest request) {
    try {
      return route(request);
    } catch (OAuthFault fault) {
      return refuse(request, fault);

    } catch (Refusal refusal) {
      // A client drops its tokens at some codes, so trouble of our own must not look like those.
      Problem problem = refusal.problem();
      return refuse(
          request,
          problem.code() == ErrorCode.INVALID_ARGUMENT
              ? OAuthFault.of("invalid_request", problem.message())
              : new OAuthFault(503, "temporarily_unavailable", problem.code() + ". Try again."));
    }
  }

  private HttpResponse route(WebRequest request) {
    var metadata = new Metadata(server.config(), server.issuer());
    if (request.method().equals("GET") && request.path().startsWith(Issuer.RESOURCE_METADATA)) {
      String path = request.path().substring(Issuer.RESOURCE_METADATA.length());
      if (path.isEmpty() || Issuer.protects(path)) {
        return WebResponses.json(
            metadata.resource(request.header("Host"), path.isEmpty() ? "/mcp" : path));
      }
    }
    return switch (request.method() + " " + request.path()) {
      case "GET " + Metadata.PATH -> WebResponses.json(metadata.server());
      case "POST /register" -> register(request);
      case "POST /token" -> new TokenEndpoint(server).token(request);
      case "POST /revoke" -> new TokenEndpoint(server).revoke(request);
      default ->
          WebResponses.of(
              new Refusal(
                  ErrorCode.NOT_FOUND,
                  "Nothing is served at this path for this method.",
                  Metadata.PATH + " lists the endpoints."));
    };
  }

  /** RFC 7591. What the gateway has no use for is ignored, and the reply says what was kept. */
  private HttpResponse register(WebRequest request) {
    JsonNode asked = request.json();
    String method = asked.path("token_endpoint_auth_method").asText("client_secret_basic");
    if (!Metadata.AUTH_METHODS.contains(method)) {
      throw OAuthFault.of(
          "invalid_client_metadata",
          "token_endpoint_auth_method must be one of " + Metadata.AUTH_METHODS + ".");
    }
    Client client =
        Client.described(
            Clients.newId(),
            Client.Kind.REGISTERED,
            asked,
            server.config().redirects(),
            server.clock().instant());
    String secret = method.equals("none") ? null : Clients.newSecret();
    server.clients().register(client, secret);
    note("client_registered", request, client.id() + " " + client.redirectUris().getFirst());
    ObjectNode kept =
        Json.object()
            .put("client_id", client.id())
            .put("client_id_issued_at", client.createdAt().getEpochSecond())
            .put("client_name", client.name())
            .put("token_endpoint_auth_method", method)
            .putPOJO("redirect_uris", client.redirectUris())
            .putPOJO("grant_types", Metadata.GRANT_TYPES)
            .putPOJO("response_types", List.of("code"));
    if (secret != null) {
      kept.put("client_secret", secret).put("client_secret_expires_at", 0);
    }
    return WebResponses.json(kept).withStatus(201);
  }

  private HttpResponse refuse(WebRequest request, OAuthFault fault) {
    note("oauth_refused", request, fault.code() + ": " + fault.description());
    HttpResponse response =
        WebResponses.json(Map.of("error", fault.code(), "error_description", fault.description()))
            .withStatus(fault.status());
    return fault.status() == 401
        ? response.addHeader(RawHeader.create("WWW-Authenticate", "Basic realm=\"fleetbridge\""))
        : response;
  }

  private void note(String event, WebRequest request, String detail) {
    server
        .audit()
        .noteStranger(AuditRecord.event(event, null, "from " + request.peer() + ": " + detail));
  }
}
