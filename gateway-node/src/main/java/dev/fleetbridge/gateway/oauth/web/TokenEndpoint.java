package dev.fleetbridge.gateway.oauth.web;

import com.nimbusds.oauth2.sdk.AbstractOptionallyIdentifiedRequest;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.auth.PlainClientSecret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import dev.fleetbridge.gateway.oauth.TokenMint;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.net.URI;
import java.time.Duration;
import org.apache.pekko.http.javadsl.model.HttpCharsets;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** /token and /revoke. */
record TokenEndpoint(AuthorizationServer server) {

  HttpResponse token(WebRequest web) {
    TokenRequest request = Messages.read(() -> TokenRequest.parse(forNimbus(web)));
    server.requireOwn(request.getResources());
    TokenMint.Pair pair =
        switch (request.getAuthorizationGrant()) {
          case AuthorizationCodeGrant code -> redeem(code, clientOf(request));
          case RefreshTokenGrant refresh ->
              server.mint().refresh(refresh.getRefreshToken().getValue(), clientOf(request));
          default ->
              throw OAuthFault.of(
                  "unsupported_grant_type", "Use one of " + Metadata.GRANT_TYPES + ".");
        };
    Grant grant =
        server.config().caps().narrow(pair.caller().grant(), server.directory().confirmed());
    awaitOtherGateways();
    var access =
        new BearerAccessToken(
            pair.access(),
            Math.max(1, Duration.between(server.clock().instant(), pair.expiresAt()).toSeconds()),
            Scope.parse(GrantCallers.words(grant.scopes())));
    return WebResponses.json(
        new AccessTokenResponse(new Tokens(access, new RefreshToken(pair.refresh())))
            .toJSONObject());
  }

  private TokenMint.Pair redeem(AuthorizationCodeGrant code, String clientId) {
    if (code.getCodeVerifier() == null) {
      throw OAuthFault.of("invalid_request", "code_verifier is missing.");
    }
    TokenMint.Pair pair =
        server
            .codes()
            .redeem(
                code.getAuthorizationCode().getValue(),
                clientId,
                code.getRedirectionURI() == null ? null : code.getRedirectionURI().toString(),
                CodeChallenge.compute(CodeChallengeMethod.S256, code.getCodeVerifier()).getValue());
    Token caller = pair.caller();
    server
        .audit()
        .note(
            AuditRecord.event(
                "grant_created", null, caller.name() + " (" + caller.id() + ") for " + clientId));
    return pair;
  }

  /** The client's next request may go to any gateway, and none asks the store about a stranger. */
  private void awaitOtherGateways() {
    try {
      Thread.sleep(server.spread());
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  HttpResponse revoke(WebRequest web) {
    TokenRevocationRequest request =
        Messages.read(() -> TokenRevocationRequest.parse(forNimbus(web)));
    server.mint().revoke(request.getToken().getValue(), clientOf(request));
    server.directory().confirmed();
    return HttpResponse.create();
  }

  private String clientOf(AbstractOptionallyIdentifiedRequest request) {
    String id;
    String secret = null;
    if (request.getClientAuthentication() instanceof PlainClientSecret shown) {
      id = shown.getClientID().getValue();
      secret = shown.getClientSecret().getValue();
    } else if (request.getClientID() != null) {
      id = request.getClientID().getValue();
    } else {
      throw new OAuthFault(
          401, "invalid_client", "Send client_id, by one of " + Metadata.AUTH_METHODS + ".");
    }
    server.clients().authenticate(id, secret);
    return id;
  }

  private HTTPRequest forNimbus(WebRequest web) {
    var request =
        new HTTPRequest(HTTPRequest.Method.POST, URI.create(server.issuer().url() + web.path()));
    request.setHeader("Content-Type", web.http().entity().getContentType().toString());
    if (!web.header("Authorization").isEmpty()) {
      request.setAuthorization(web.header("Authorization"));
    }
    // Read by Pekko first, which refuses a broken escape where Nimbus would throw.
    request.setBody(Messages.withoutBlanks(web.form()).render(HttpCharsets.UTF_8));
    return request;
  }
}
