package dev.fleetbridge.gateway.oauth.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.OAuthConfig;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import java.util.List;
import java.util.stream.Stream;

/** The two documents from which a client learns how to sign in. */
record Metadata(OAuthConfig config, Issuer issuer) {
  static final String PATH = "/.well-known/oauth-authorization-server";
  static final List<String> AUTH_METHODS =
      List.of("none", "client_secret_basic", "client_secret_post");
  static final List<String> GRANT_TYPES = List.of("authorization_code", "refresh_token");

  /** RFC 9728. Some clients want the very path that their user typed. */
  ObjectNode resource(String hostHeader, String path) {
    return Json.object()
        .put("resource", issuer.originFor(hostHeader) + path)
        .put("resource_name", "Fleetbridge")
        .putPOJO("authorization_servers", List.of(issuer.url()))
        .putPOJO("scopes_supported", scopes().toList())
        .putPOJO("bearer_methods_supported", List.of("header"));
  }

  /** RFC 8414. */
  ObjectNode server() {
    return Json.object()
        .put("issuer", issuer.url())
        .put("authorization_endpoint", issuer.url() + "/authorize")
        .put("token_endpoint", issuer.url() + "/token")
        .put("registration_endpoint", issuer.url() + "/register")
        .put("revocation_endpoint", issuer.url() + "/revoke")
        .putPOJO("scopes_supported", Stream.concat(scopes(), Stream.of("offline_access")).toList())
        .putPOJO("response_types_supported", List.of("code"))
        .putPOJO("response_modes_supported", List.of("query"))
        .putPOJO("grant_types_supported", GRANT_TYPES)
        .putPOJO("code_challenge_methods_supported", List.of("S256"))
        .putPOJO("token_endpoint_auth_methods_supported", AUTH_METHODS)
        .putPOJO("revocation_endpoint_auth_methods_supported", AUTH_METHODS)
        .put("client_id_metadata_document_supported", config.clientDocuments())
        .put("authorization_response_iss_parameter_supported", true);
  }

  private Stream<String> scopes() {
    return config.caps().scopes().stream().sorted().map(Names::of);
  }
}
