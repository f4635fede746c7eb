package dev.fleetbridge.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.gateway.signin.OwnerSessions;
import dev.fleetbridge.protocol.Json;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** The dashboard's API without a browser. */
public record OwnerSession(String url, String cookie, String key) {
  /** Signs in by a link that was made on the owner's machine. */
  public static OwnerSession open(String url, Machine owner) {
    String link = URI.create(owner.run("dashboard").data()).getFragment();
    HttpResponse<String> response =
        new OwnerSession(url, "a=b", "")
            .post("sign-in", Json.object().put("link", link).toString());
    return new OwnerSession(
        url,
        response.headers().firstValue("Set-Cookie").orElseThrow().replaceFirst(";.*", ""),
        Json.parse(response.body().getBytes(UTF_8)).path("key").asText());
  }

  public HttpResponse<String> post(String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(url + "/dashboard/api/" + path))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .headers("Cookie", cookie, OwnerSessions.KEY_HEADER, key);
    return RawMcp.send((headers.length == 0 ? request : request.headers(headers)).build()).join();
  }
}
