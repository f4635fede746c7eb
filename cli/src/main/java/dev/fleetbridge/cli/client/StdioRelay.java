package dev.fleetbridge.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.Lines;
import dev.fleetbridge.runtime.link.Wire;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries MCP lines between a client and the gateway. If the gateway restarts, calls that were open
 * fail, and the next message finds it again, so the client is never left stuck.
 */
final class StdioRelay {
  private final String toolsets;
  private final boolean structured;
  private final OutputStream client;
  private @Nullable Upstream upstream;

  /** One connection to the gateway, and the requests that it has not answered. */
  private record Upstream(Socket socket, Set<JsonNode> unanswered, CompletableFuture<Void> ended) {}

  StdioRelay(String toolsets, boolean structured, OutputStream client) {
    this.toolsets = toolsets;
    this.structured = structured;
    this.client = client;
  }

  int relay(InputStream input) throws IOException {
    connected();
    var lines = new Lines(input);
    while (forwardNext(lines)) {}
    if (upstream != null && !upstream.ended().isDone()) {
      upstream.socket().shutdownOutput();
      upstream.ended().join();
    }
    return 0;
  }

  private boolean forwardNext(Lines lines) throws IOException {
    List<JsonNode> ids = List.of();
    try {
      byte[] line = lines.next();
      if (line == null) {
        return false;
      }
      JsonNode message = RpcRequest.parse(line);
      ids =
          partsOf(message)
              .filter(part -> part.has("method"))
              .flatMap(part -> Stream.ofNullable(RpcRequest.idOf(part)))
              .toList();
      forward(line, ids, message);
    } catch (RpcError unreadable) {
      toClient(Json.bytes(unreadable.toResponse(null).json()));
    } catch (Refusal unreachable) {
      ids.forEach(id -> fail(id, unreachable.problem()));
    }
    return true;
  }

  private static Stream<JsonNode> partsOf(JsonNode message) {
    return message.isArray() ? message.valueStream() : Stream.of(message);
  }

  private void forward(byte[] line, List<JsonNode> ids, JsonNode message) throws IOException {
    Upstream gateway = connected();
    gateway.unanswered().addAll(ids);
    if (message.path("method").asText().equals("notifications/cancelled")) {
      gateway.unanswered().remove(message.at("/params/requestId"));
    }
    try {
      Lines.write(gateway.socket().getOutputStream(), line);
    } catch (IOException lost) {
      abandon(gateway);
    }
  }

  private Upstream connected() throws IOException {
    if (upstream == null || upstream.ended().isDone()) {
      Socket socket = GatewayClient.openMcp(toolsets, structured);
      var in = new BufferedInputStream(socket.getInputStream());
      ControlAnswer answer;
      try {
        answer = ControlAnswer.read(in);
      } catch (IOException stopping) {
        answer = new ControlAnswer(false, "", "It is stopping. Try again in a moment.");
      }
      if (!answer.ok()) {
        socket.close();
        throw new Refusal(
            ErrorCode.GATEWAY_UNREACHABLE,
            "The gateway refused this connection.",
            answer.guidance());
      }
      var opened = new Upstream(socket, ConcurrentHashMap.newKeySet(), new CompletableFuture<>());
      Pools.daemons("stdio-relay").newThread(() -> passBack(opened, in)).start();
      upstream = opened;
    }
    return upstream;
  }

  private void passBack(Upstream gateway, InputStream in) {
    try {
      var lines = new Lines(in);
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        partsOf(RpcRequest.parse(line))
            .forEach(part -> gateway.unanswered().remove(part.path("id")));
        toClient(line);
      }
    } catch (IOException | RpcError cutShort) {
      // What it left unanswered is reported below.
    } finally {
      abandon(gateway);
    }
  }

  private void abandon(Upstream gateway) {
    Wire.closeQuietly(gateway.socket());
    for (JsonNode id : gateway.unanswered()) {
      if (gateway.unanswered().remove(id)) {
        fail(id, GatewayClient.lostGateway());
      }
    }
    gateway.ended().complete(null);
  }

  private void fail(JsonNode id, Problem problem) {
    toClient(Json.bytes(RpcError.of(503, problem).toResponse(id).json()));
  }

  private synchronized void toClient(byte[] line) {
    try {
      Lines.write(client, line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
