package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.control.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** MCP's stdio transport over any pair of streams: one message a line, calls side by side. */
public final class LineSession {
  /** Past this many unanswered messages, reading waits. */
  private static final int MAX_OPEN = 256;

  private static final int MAX_UNSENT_NOTIFICATIONS = 256;

  private final McpServer server;
  private final McpServer.Source source;
  private final OutputStream out;

  private final Semaphore openSlots = new Semaphore(MAX_OPEN);
  private final Semaphore notificationSlots = new Semaphore(MAX_UNSENT_NOTIFICATIONS);
  private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
  private final Executor writer =
      Pools.bounded("stdio-writer", 1, MAX_OPEN + MAX_UNSENT_NOTIFICATIONS);

  public LineSession(McpServer server, Endpoint endpoint, OutputStream out) {
    this.server = server;
    source = new McpServer.Source(endpoint, Handles.create("stdio"), this::notifyClient);
    this.out = out;
  }

  /** Serves until the input ends and every call that was made has been answered. */
  public void serve(InputStream in) {
    var lines = new Lines(in);
    try {
      while (serveNext(lines)) {}
    } catch (IOException clientGone) {
      cancelAll();
    }
    server.stopListening(source);
    openSlots.acquireUninterruptibly(MAX_OPEN);
  }

  private boolean serveNext(Lines lines) throws IOException {
    Exchange exchange;
    try {
      byte[] line = lines.next();
      if (line == null) {
        return false;
      }
      JsonNode message = RpcRequest.parse(line);
      if ("notifications/initialized".equals(message.path("method").textValue())) {
        var _ = server.listen(source);
      }
      exchange = server.handle(message, source);
    } catch (RpcError error) {
      exchange = Exchange.of(error.toResponse(null));
    }
    answerWhenDone(exchange);
    return true;
  }

  private void answerWhenDone(Exchange exchange) {
    openSlots.acquireUninterruptibly();
    open.add(exchange);
    var _ =
        exchange
            .response()
            .thenAcceptAsync(
                response -> {
                  open.remove(exchange);
                  response.ifPresent(answer -> write(answer.json()));
                  openSlots.release();
                },
                writer);
  }

  private void notifyClient(ObjectNode notification) {
    if (notificationSlots.tryAcquire()) {
      writer.execute(
          () -> {
            write(notification);
            notificationSlots.release();
          });
    }
  }

  private void write(JsonNode message) {
    try {
      Lines.write(out, Json.bytes(message));
    } catch (IOException clientGone) {
      cancelAll();
    }
  }

  private void cancelAll() {
    open.forEach(exchange -> exchange.cancel().run());
  }
}
