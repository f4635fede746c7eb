package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;

/** The dashboard's API, as its pages use it. */
public final class Console implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final URI link;
  private String key = "";

  public Console(String signInLink) throws IOException, InterruptedException {
    link = URI.create(signInLink);
    key = post("sign-in", Json.object().put("link", link.getFragment())).path("key").asText();
  }

  public JsonNode post(String path, JsonNode body) throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(link.resolve("api/" + path))
            .header("Fleetbridge-Owner-Key", key)
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)));
    var response = http.send(request.build(), BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new WrongReply("HTTP 200", new String(response.body(), UTF_8));
    }
    return Json.parse(response.body());
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
