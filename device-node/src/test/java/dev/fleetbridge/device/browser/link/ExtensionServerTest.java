package dev.fleetbridge.device.browser.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.java_websocket.client.WebSocketClient;
import org.java_websocket.handshake.ServerHandshake;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExtensionServerTest {
  private Pairing pairing;
  @AutoClose private ExtensionServer server;

  /** What connects in the extension's place. */
  private final class Visitor extends WebSocketClient {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    Visitor(String origin) {
      super(
          URI.create("ws://127.0.0.1:" + pairing.port() + "/extension"), Map.of("Origin", origin));
      setDaemon(true);
      setTcpNoDelay(true);
    }

    String next() throws InterruptedException {
      return requireNonNull(heard.poll(1, TimeUnit.MINUTES));
    }

    /** Answers the challenge as that side of that pairing, and returns the device's verdict. */
    String prove(Pairing known, String side, int protocol) throws InterruptedException {
      assertThat(connectBlocking()).isTrue();
      send("{\"nonce\":\"mine\"}");
      String challenge = next();
      String nonce = Json.parse(challenge.getBytes(UTF_8)).path("nonce").asText();
      assertThat(challenge)
          .contains(pairing.proof("device", "mine", nonce))
          .doesNotContain(pairing.token());
      send(
          Json.object()
              .put("protocol", protocol)
              .put("proof", known.proof(side, "mine", nonce))
              .toString());
      return next();
    }

    @Override
    public void onOpen(ServerHandshake handshake) {}

    @Override
    public void onMessage(String message) {
      heard.add(message);
    }

    @Override
    public void onClose(int code, String reason, boolean remote) {
      heard.add("closed: " + reason);
    }

    @Override
    public void onError(Exception failure) {}
  }

  @BeforeEach
  void listen() throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      pairing = Pairing.create(free.getLocalPort());
    }
    server = ExtensionServer.listen(pairing);
  }

  @Test
  void a_web_page_or_another_extension_fails_the_origin_check() throws InterruptedException {
    assertThat(new Visitor("http://127.0.0.1").connectBlocking()).isFalse();
    assertThat(new Visitor(Pairing.ORIGIN + "a").connectBlocking()).isFalse();
    assertThat(new Visitor(Pairing.ORIGIN).connectBlocking()).isTrue();
  }

  @Test
  void only_the_first_current_extension_that_knows_the_token_is_paired()
      throws InterruptedException {
    assertThat(
            new Visitor(Pairing.ORIGIN)
                .prove(Pairing.create(pairing.port()), "extension", Pairing.PROTOCOL))
        .contains("code is wrong");
    assertThat(new Visitor(Pairing.ORIGIN).prove(pairing, "device", Pairing.PROTOCOL))
        .contains("code is wrong");
    assertThat(new Visitor(Pairing.ORIGIN).prove(pairing, "extension", 0)).contains("Out of date");
    assertThat(server.extension()).isEmpty();

    assertThat(new Visitor(Pairing.ORIGIN).prove(pairing, "extension", Pairing.PROTOCOL))
        .contains("paired");
    assertThat(new Visitor(Pairing.ORIGIN).prove(pairing, "extension", Pairing.PROTOCOL))
        .contains("Another browser");
  }

  @Test
  void a_request_that_loses_its_browser_has_an_unknown_outcome() throws InterruptedException {
    var visitor = new Visitor(Pairing.ORIGIN);
    visitor.prove(pairing, "extension", Pairing.PROTOCOL);
    Extension extension = server.extension().orElseThrow();
    var result =
        CompletableFuture.supplyAsync(
            () -> extension.request(_ -> {}, "point", Json.object(), _ -> {}),
            task -> Thread.ofVirtual().start(task));

    assertThat(visitor.next()).contains("point");
    visitor.close();

    assertThatThrownBy(result::join).hasMessageContaining("OUTCOME_UNKNOWN");
  }

  @Test
  void a_port_that_is_taken_is_named() {
    assertThatThrownBy(() -> ExtensionServer.listen(pairing)).hasMessageContaining("PORT_IN_USE");
  }
}
