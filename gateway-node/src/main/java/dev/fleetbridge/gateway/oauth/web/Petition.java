package dev.fleetbridge.gateway.oauth.web;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationErrorResponse;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pekko.http.javadsl.model.Query;
import org.jspecify.annotations.Nullable;

/** An authorization request whose client and redirect are known, so that it may be answered. */
record Petition(AuthorizationServer server, Client client, String redirect, Query query) {
  private static final Pattern S256 = Pattern.compile("[A-Za-z0-9_-]{43}");

  static Petition of(AuthorizationServer server, Client client, Query query) {
    List<String> known = client.redirectUris();
    String redirect = query.getOrElse("redirect_uri", known.size() == 1 ? known.getFirst() : "");
    if (known.stream().noneMatch(uri -> RedirectRule.matches(uri, redirect))) {
      throw OAuthFault.of(
          "invalid_request",
          "The client has not registered the redirect_uri "
              + Names.quote(redirect)
              + ", or oauth.allowed_redirect_hosts or allowed_redirect_schemes lacks it.");
    }
    if (client.kind() != Client.Kind.MANUAL && !server.config().redirects().allows(redirect)) {
      throw OAuthFault.of("invalid_request", Client.notAllowed(redirect));
    }
    return new Petition(server, client, redirect, query);
  }

  /** Checks the rest of the request, and returns its PKCE challenge. */
  String challenge() {
    AuthorizationRequest request =
        Messages.read(() -> AuthorizationRequest.parse(query.toMultiMap()));
    if (!ResponseType.CODE.equals(request.getResponseType())) {
      throw OAuthFault.of("unsupported_response_type", "response_type must be code.");
    }
    if (request.getCodeChallenge() == null
        || !CodeChallengeMethod.S256.equals(request.getCodeChallengeMethod())
        || !S256.matcher(request.getCodeChallenge().getValue()).matches()) {
      throw OAuthFault.of("invalid_request", "A code_challenge by the method S256 is required.");
    }
    server.requireOwn(request.getResources());
    return request.getCodeChallenge().getValue();
  }

  /**
   * The scopes that it asks for. Words that are not ours, such as offline_access, grant nothing.
   */
  Set<Scope> asked() {
    return Stream.of(query.getOrElse("scope", "").split(" ", -1))
        .flatMap(word -> Names.find(Scope.class, word).stream())
        .collect(Collectors.toSet());
  }

  /** Which of the gateway's views the client is connecting to. Empty if it did not say. */
  String resourcePath() {
    return RedirectRule.parse(query.getOrElse("resource", "")).map(URI::getRawPath).orElse("");
  }

  URI granted(String code) {
    return new AuthorizationSuccessResponse(
            URI.create(redirect),
            new AuthorizationCode(code),
            null,
            state(),
            issuer(),
            ResponseMode.QUERY)
        .toURI();
  }

  URI refused(OAuthFault fault) {
    return new AuthorizationErrorResponse(
            URI.create(redirect),
            new ErrorObject(fault.code(), fault.description()),
            state(),
            issuer(),
            ResponseMode.QUERY)
        .toURI();
  }

  private @Nullable State state() {
    return State.parse(query.getOrElse("state", ""));
  }

  private Issuer issuer() {
    return new Issuer(server.issuer().url());
  }
}
