package dev.fleetbridge.cli.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The service's side of the tunnel protocol, on loopback. */
final class MockService implements AutoCloseable {
  static final String KEY = "tunnel-key";

  /** One POST to /response. */
  record Posted(Headers headers, JsonNode body) {
    String type() {
      return body.path("resp_type").asText();
    }
  }

  private record Poll(int status, String body) {}

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Map<String, BlockingQueue<Poll>> polls = new ConcurrentHashMap<>();
  private final Map<String, Queue<Integer>> statuses = new ConcurrentHashMap<>();
  private final List<Posted> posted = new CopyOnWriteArrayList<>();

  MockService() throws IOException {
    server.setExecutor(Thread::startVirtualThread);
    server.createContext(
        "/v1/tunnels/",
        exchange -> {
          try (exchange) {
            serve(exchange);
          } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
          }
        });
    server.start();
  }

  private void serve(HttpExchange exchange) throws IOException, InterruptedException {
    String[] path = exchange.getRequestURI().getPath().split("/", -1);
    if (!("Bearer " + KEY).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      exchange.sendResponseHeaders(401, -1);
    } else if ((exchange.getRequestMethod() + " " + path[4]).equals("GET poll")) {
      Poll poll =
          Objects.requireNonNullElse(pollsOf(path[3]).poll(1, TimeUnit.SECONDS), new Poll(204, ""));
      exchange.sendResponseHeaders(poll.status(), poll.body().isEmpty() ? -1 : 0);
      if (!poll.body().isEmpty()) {
        exchange.getResponseBody().write(poll.body().getBytes(UTF_8));
      }
    } else if ((exchange.getRequestMethod() + " " + path[4]).equals("POST response")) {
      JsonNode body = Json.parse(exchange.getRequestBody().readAllBytes());
      Integer status =
          statuses.getOrDefault(body.path("request_id").asText(), new ArrayDeque<>()).poll();
      posted.add(new Posted(exchange.getRequestHeaders(), body));
      exchange.sendResponseHeaders(Objects.requireNonNullElse(status, 200), -1);
    } else {
      exchange.sendResponseHeaders(404, -1);
    }
  }

  private BlockingQueue<Poll> pollsOf(String tunnel) {
    return polls.computeIfAbsent(tunnel, _ -> new LinkedBlockingQueue<>());
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  static ObjectNode command(String id, JsonNode message) {
    return Json.object()
        .put("request_id", id)
        .put("shard_token", "shard of " + id)
        .put("command_type", "jsonrpc")
        .put("a_future_field", 1)
        .set("jsonrpc", message);
  }

  /** Hands these out in one poll. */
  void send(String tunnel, JsonNode... commands) {
    answerPoll(
        tunnel,
        200,
        Json.object()
            .set("commands", Json.MAPPER.createArrayNode().addAll(List.of(commands)))
            .toString());
  }

  void answerPoll(String tunnel, int status, String body) {
    pollsOf(tunnel).add(new Poll(status, body));
  }

  /** The first responses to a command get these statuses. */
  void answerResponses(String id, Integer... first) {
    statuses.put(id, new ConcurrentLinkedQueue<>(List.of(first)));
  }

  List<Posted> postedFor(String id) {
    return posted.stream()
        .filter(post -> post.body().path("request_id").asText().equals(id))
        .toList();
  }

  /** Waits for the post that ends a command. */
  Posted lastWordOn(String id) {
    return Machine.eventually()
        .until(
            () ->
                postedFor(id).stream()
                    .filter(post -> !post.type().equals("jsonrpc_notify"))
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
