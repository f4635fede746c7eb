package dev.fleetbridge.cli.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes the extension's place. Its one page shows whatever is uploaded, so a leak would be seen.
 */
final class StandInBrowser implements WebSocket.Listener, AutoCloseable {
  private static final String NONCE = "gate";

  private final Pairing pairing;
  private final HttpClient client =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final CompletableFuture<Boolean> paired = new CompletableFuture<>();
  private final StringBuilder received = new StringBuilder();

  /** Pairs with the device that is about to start in this home. */
  StandInBrowser(Home home) throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      pairing = Pairing.create(free.getLocalPort());
    }
    pairing.saveIn(home);
  }

  void connect() {
    URI device = URI.create("ws://127.0.0.1:" + pairing.port() + "/extension");
    send(
        client
            .newWebSocketBuilder()
            .header("Origin", Pairing.ORIGIN)
            .buildAsync(device, this)
            .join(),
        Json.object().put("nonce", NONCE));
    paired.orTimeout(1, TimeUnit.MINUTES).join();
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
    received.append(part);
    if (last) {
      answer(socket, Json.parse(received.toString()));
      received.setLength(0);
    }
    socket.request(1);
    return null;
  }

  private void answer(WebSocket socket, JsonNode message) {
    if (message.has("nonce")) {
      send(
          socket,
          Json.object()
              .put("protocol", Pairing.PROTOCOL)
              .put("proof", pairing.proof("extension", NONCE, message.get("nonce").asText())));
    } else if (message.has("paired")) {
      paired.complete(true);
    } else if (message.has("op")) {
      send(
          socket,
          Json.object().put("id", message.path("id").asLong()).set("result", resultOf(message)));
    }
  }

  private static JsonNode resultOf(JsonNode request) {
    ObjectNode tab =
        Json.object().put("id", 1).put("url", "about:blank").put("title", "").put("in_group", true);
    String uploaded =
        request
            .at("/params/files")
            .valueStream()
            .map(
                file ->
                    new String(Base64.getDecoder().decode(file.path("content").asText()), UTF_8)
                        + "\n")
            .collect(joining());
    ObjectNode outcome = Json.object().set("tab", tab);
    outcome.putObject("page").put("document", request.path("id").asText()).put("text", uploaded);
    return request.path("op").asText().equals("openTab") ? tab : outcome;
  }

  private synchronized void send(WebSocket socket, JsonNode message) {
    socket.sendText(message.toString(), true).join();
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
