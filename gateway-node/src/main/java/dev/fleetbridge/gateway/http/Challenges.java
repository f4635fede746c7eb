package dev.fleetbridge.gateway.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.TokenMint;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.util.Optional;
import java.util.Set;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/** The refusals that tell an OAuth client where to sign in, and for what. */
record Challenges(Routes routes) {
  private static final String HEADER = "WWW-Authenticate";

  /** Points a 401 at the gateway's metadata. Any other response is left as it is. */
  HttpResponse explain(HttpResponse refusal, HttpRequest request, String bearer) {
    if (refusal.status().intValue() != 401
        || !routes.grants().enabled()
        || !Issuer.protects(request.getUri().path())) {
      return refusal;
    }
    return refusal
        .removeHeader(HEADER)
        .addHeader(challenge(request, bearer.isEmpty() ? "" : "invalid_token", Set.of(Scope.READ)));
  }

  /** A 403, if the message is a grant's call that lacks a scope and nothing else. */
  Optional<HttpResponse> stepUp(Token token, JsonNode message, HttpRequest request) {
    if (!token.name().startsWith(TokenMint.NAME_PREFIX)
        || !message.path("method").asText().equals("tools/call")) {
      return Optional.empty();
    }
    Access access = routes.pipeline().accessOf(Caller.withAllToolsets(token));
    return access
        .find(message.at("/params/name").asText(), message.at("/params/arguments"))
        .filter(tool -> !token.grant().scopes().contains(tool.scope()))
        .flatMap(
            tool ->
                routes
                    .grants()
                    .stepUp(access, tool)
                    .map(
                        wanted ->
                            refuse(token, tool, message)
                                .addHeader(challenge(request, "insufficient_scope", wanted))));
  }

  private HttpResponse refuse(Token token, ToolSpec tool, JsonNode message) {
    var problem =
        new Problem(
            ErrorCode.FORBIDDEN,
            "%s needs the scope %s, which this grant lacks.".formatted(tool.name(), tool.scope()),
            "Sign in again, and have the owner tick it.");
    routes.pipeline().refuse(token, tool.name(), Json.object(), problem);
    return Responses.of(RpcError.of(403, problem).toResponse(RpcRequest.idOf(message)));
  }

  private RawHeader challenge(HttpRequest request, String error, Set<Scope> scopes) {
    String host = request.getHeader("Host").map(HttpHeader::value).orElse("");
    return RawHeader.create(
        HEADER,
        "Bearer %sresource_metadata=\"%s\", scope=\"%s\""
            .formatted(
                error.isEmpty() ? "" : "error=\"" + error + "\", ",
                routes.grants().issuer().originFor(host)
                    + Issuer.RESOURCE_METADATA
                    + request.getUri().path(),
                GrantCallers.words(scopes)));
  }
}
