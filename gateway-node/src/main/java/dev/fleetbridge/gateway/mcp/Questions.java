package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The requests that were put to legacy clients. Only the client that was asked can answer one. */
final class Questions {
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private record Asked(Conversations.Client client, String id) {}

  private final Map<Asked, CompletableFuture<JsonNode>> open = new ConcurrentHashMap<>();

  /** Completes with the client's response. Cancelling it withdraws the question. */
  CompletableFuture<JsonNode> ask(McpServer.Source source, JsonNode question) {
    var asked = new Asked(source.client(), "ask-" + Secrets.hex(16));
    var response =
        new CompletableFuture<JsonNode>().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    open.put(asked, response);
    var _ =
        response.whenComplete(
            (_, failure) -> {
              open.remove(asked);
              if (failure != null) {
                source
                    .notifications()
                    .accept(
                        RpcRequest.notification(
                            "notifications/cancelled", Json.object().put("requestId", asked.id())));
              }
            });
    ObjectNode params = question.path("params") instanceof ObjectNode given ? given : Json.object();
    if (params.has("url") && !params.has("elicitationId")) {
      params.put("elicitationId", asked.id());
    }
    source
        .notifications()
        .accept(
            RpcRequest.notification(question.path("method").asText(), params)
                .put("id", asked.id()));
    return response;
  }

  /** False if this gateway did not ask it. */
  boolean answer(Conversations.Client client, JsonNode response) {
    CompletableFuture<JsonNode> waiting = open.get(new Asked(client, response.path("id").asText()));
    return waiting != null && waiting.complete(response);
  }
}
