package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClientsTest {
  private static final Call READ = new Call("read", Check.contains("right"), "path", "a");
  private static final Duration ROUND = Duration.ofMillis(50);

  private final AtomicInteger answered = new AtomicInteger();
  private HttpServer server;

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  /** Clients of a server that answers well, but for its third reply. ID stands for the right id. */
  private Clients whoseThirdReplyIs(String odd) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange ->
            answer(exchange, answered.incrementAndGet() == 3 ? odd : result("ID", "right", false)));
    server.start();
    return new Clients(Endpoint.open(server.getAddress().getPort(), "/", "", Era.MODERN), 4);
  }

  private static void answer(HttpExchange exchange, String reply) throws IOException {
    String id = Reply.JSON.readTree(exchange.getRequestBody()).path("id").asText();
    byte[] body = reply.replace("ID", id).getBytes(UTF_8);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private static String result(String id, String text, boolean isError) {
    return "{\"id\":%s,\"result\":{\"content\":[{\"text\":\"%s\"}],\"isError\":%b}}"
        .formatted(id, text, isError);
  }

  static Stream<String> wrongReplies() {
    return Stream.of(
        result("ID", "wrong", false),
        result("ID", "right", true),
        result("999", "right", false),
        result("ID", "BUSY: later", true),
        "{\"id\":ID,\"error\":{\"message\":\"right\"}}");
  }

  @Test
  void every_answered_call_is_counted_once() throws IOException {
    try (var clients = whoseThirdReplyIs(result("ID", "all right", false))) {
      assertThat(clients.run(() -> READ, ROUND).count()).isEqualTo(answered.get());
    }
  }

  @ParameterizedTest
  @MethodSource("wrongReplies")
  void one_wrong_reply_fails_the_round(String reply) throws IOException {
    try (var clients = whoseThirdReplyIs(reply)) {
      assertThatThrownBy(() -> clients.run(() -> READ, ROUND)).isInstanceOf(WrongReply.class);
    }
  }

  @Test
  void a_flood_counts_busy_apart_from_the_calls_served() throws IOException {
    try (var clients = whoseThirdReplyIs(result("ID", "BUSY: later", true))) {
      Clients.Flood flood = clients.flood(() -> READ, ROUND);

      assertThat(flood.refused().count()).isOne();
      assertThat(flood.served().count()).isEqualTo(answered.get() - 1);
    }
  }
}
