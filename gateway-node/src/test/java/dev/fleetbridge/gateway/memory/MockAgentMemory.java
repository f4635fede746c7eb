package dev.fleetbridge.gateway.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** An agentmemory server on loopback, with the request and response shapes of the real one. */
final class MockAgentMemory implements AutoCloseable {
  static final String SECRET = "open-sesame";

  final List<ObjectNode> memories = new CopyOnWriteArrayList<>();
  final List<JsonNode> observed = new CopyOnWriteArrayList<>();
  final AtomicInteger failuresLeft = new AtomicInteger();
  volatile CompletableFuture<Void> gate = completedFuture(null);
  private final AtomicInteger lastId = new AtomicInteger();
  private final HttpServer server;

  MockAgentMemory() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/agentmemory/",
            this::serve);
    server.start();
  }

  MemoryConfig config(int timeoutMillis) {
    return new MemoryConfig(
        MemoryConfig.Provider.AGENTMEMORY,
        MemoryConfig.Mode.SELECTED,
        "http://127.0.0.1:" + server.getAddress().getPort(),
        "SECRET",
        timeoutMillis);
  }

  private void serve(HttpExchange exchange) throws IOException {
    gate.join();
    JsonNode body = Json.parse(exchange.getRequestBody().readAllBytes());
    boolean known =
        ("Bearer " + SECRET).equals(exchange.getRequestHeaders().getFirst("Authorization"));
    String call =
        exchange.getRequestMethod()
            + " "
            + exchange.getRequestURI().getPath().replace("/agentmemory/", "");
    exchange.sendResponseHeaders(known ? 200 : 401, 0);
    try (exchange) {
      exchange
          .getResponseBody()
          .write(
              Json.bytes(
                  !known || failuresLeft.getAndDecrement() > 0
                      ? Map.of("success", false, "error", "not now")
                      : answer(call, body)));
    }
  }

  private Object answer(String call, JsonNode body) {
    return switch (call) {
      case "GET health" -> Map.of("status", "healthy", "version", "0.9.0");
      case "POST remember" -> Map.of("success", true, "memory", remember((ObjectNode) body));
      case "POST observe" ->
          Map.of("observationId", "obs_" + observed.size(), "success", observed.add(body));
      case "POST search" ->
          Map.of(
              "results",
              memories.stream()
                  .filter(
                      memory ->
                          memory.path("project").equals(body.path("project"))
                              && memory
                                  .path("content")
                                  .asText()
                                  .contains(body.path("query").asText()))
                  .map(
                      memory ->
                          Map.of(
                              "score",
                              1.5,
                              "sessionId",
                              "memory",
                              "observation",
                              Map.of(
                                  "id",
                                  memory.path("id"),
                                  "type",
                                  "decision",
                                  "narrative",
                                  memory.path("content"),
                                  "concepts",
                                  memory.path("concepts"),
                                  "timestamp",
                                  memory.path("createdAt"))))
                  .toList());
      case "POST forget" ->
          Map.of(
              "success",
              true,
              "deleted",
              memories.removeIf(memory -> memory.path("id").equals(body.path("memoryId"))) ? 1 : 0);
      case "GET export" ->
          Map.of(
              "memories",
              memories,
              "sessions",
              List.of(Map.of("id", "s1", "project", "git:other")),
              "observations",
              Map.of(
                  "s1",
                  List.of(Map.of("id", "obs_1", "sessionId", "s1", "narrative", "ran the tests"))));
      default -> throw new IllegalArgumentException(call);
    };
  }

  private ObjectNode remember(ObjectNode memory) {
    memory
        .put("id", "mem_" + lastId.incrementAndGet())
        .put("createdAt", Instant.now().toString())
        .put("isLatest", true);
    if (memory.has("ttlDays")) {
      memory.put(
          "forgetAfter",
          Instant.now()
              .plusSeconds((long) (memory.path("ttlDays").asDouble() * 86_400))
              .toString());
    }
    memories.add(memory);
    return memory;
  }

  @Override
  public void close() {
    gate.complete(null);
    server.stop(0);
  }
}
