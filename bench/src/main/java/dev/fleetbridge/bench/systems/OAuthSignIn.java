package dev.fleetbridge.bench.systems;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.client.WrongReply;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Gets an OAuth access token for reading, by playing both the client and the owner. */
final class OAuthSignIn {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String JSON = "application/json";

  /** The example of RFC 7636. */
  private static final String VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";

  private static final String CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

  private final HttpClient http;
  private final URI link;

  private OAuthSignIn(HttpClient http, URI link) {
    this.http = http;
    this.link = link;
  }

  /** The link is one that `fleetbridge dashboard` printed. */
  static String accessToken(URI link) throws IOException, InterruptedException {
    try (var http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build()) {
      return new OAuthSignIn(http, link).run();
    }
  }

  private String run() throws IOException, InterruptedException {
    String ownerKey =
        field(
            "key",
            post("/dashboard/api/sign-in", JSON, "{\"link\": \"" + link.getFragment() + "\"}"));
    String client =
        field(
            "client_id",
            post(
                "/register",
                JSON,
                "{\"redirect_uris\": [\"http://localhost/\"], \"token_endpoint_auth_method\": \"none\"}"));
    HttpResponse<String> consent =
        post(
            "/authorize?response_type=code&code_challenge_method=S256&code_challenge="
                + CHALLENGE
                + "&client_id="
                + client,
            FORM,
            "decision=allow&scope=computer:read&device=*&toolset=files&owner_key=" + ownerKey);
    String code =
        consent
            .headers()
            .firstValue("Location")
            .orElse("")
            .replaceFirst(".*[?&]code=(\\w+).*", "$1");
    return field(
        "access_token",
        post(
            "/token",
            FORM,
            "grant_type=authorization_code&code_verifier="
                + VERIFIER
                + "&client_id="
                + client
                + "&code="
                + code));
  }

  private HttpResponse<String> post(String path, String type, String body)
      throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(link.resolve(path))
            .header("Content-Type", type)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static String field(String name, HttpResponse<String> response) throws IOException {
    JsonNode value = Reply.JSON.readTree(response.body()).path(name);
    if (!value.isTextual()) {
      throw new WrongReply(name, response.body());
    }
    return value.textValue();
  }
}
