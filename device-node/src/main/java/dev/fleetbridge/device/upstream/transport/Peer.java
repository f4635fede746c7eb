package dev.fleetbridge.device.upstream.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.mcp.MirroredHeaders;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Version;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The client's end of JSON-RPC with one server. It numbers requests, and dresses them for the era.
 */
public final class Peer {
  static final ObjectNode IDENTITY =
      Json.object().put("name", "fleetbridge").put("version", Version.CURRENT);

  private static final int LAST_WORDS_CHARS = 600;

  private final String server;
  private final Redactor redactor;
  private final Consumer<JsonNode> unasked;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
  private final CompletableFuture<Problem> ended = new CompletableFuture<>();
  private final Transport transport;
  private volatile String revision = "";
  private volatile long heardAt = System.nanoTime();

  /** The server's own requests and notifications go to {@code unasked}, which must not block. */
  public Peer(String server, Redactor redactor, Transport.Opener opener, Consumer<JsonNode> unasked)
      throws IOException {
    this.server = server;
    this.redactor = redactor;
    this.unasked = unasked;
    transport = opener.open(new Inbox());
  }

  public String server() {
    return server;
  }

  public boolean isModern() {
    return revision.equals(Revisions.MODERN);
  }

  public long nextId() {
    return lastId.incrementAndGet();
  }

  /** Completes with the whole response, whether it holds a result or an error. */
  public CompletableFuture<JsonNode> request(
      long id, String method, ObjectNode params, int abilities, Map<String, String> paramHeaders) {
    var response = new CompletableFuture<JsonNode>();
    waiting.put(id, response);
    if (ended.isDone()) {
      fail(id, Troubles.unavailable(server, "had just stopped, so nothing ran."));
      return response;
    }
    Map<String, String> headers = headers();
    if (isModern()) {
      params
          .withObjectProperty("_meta")
          .put(Revisions.VERSION_KEY, revision)
          .<ObjectNode>set(Revisions.CAPABILITIES_KEY, Ability.capabilitiesOf(abilities))
          .set(Revisions.CLIENT_INFO_KEY, IDENTITY);
      headers.putAll(paramHeaders);
      headers.put("Mcp-Method", method);
      MirroredHeaders.nameParameter(method)
          .ifPresent(
              field ->
                  headers.put("Mcp-Name", MirroredHeaders.encode(params.path(field).asText())));
    }
    var _ = transport.send(RpcRequest.notification(method, params).put("id", id), headers);
    return response;
  }

  /** A request of the device's own. */
  public CompletableFuture<JsonNode> request(String method, ObjectNode params) {
    return request(nextId(), method, params, 0, Map.of());
  }

  /** Blocks for a response, and refuses if none comes by that nanoTime. */
  public JsonNode await(CompletableFuture<JsonNode> response, long deadline) {
    try {
      return response.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException failed) {
      throw new Refusal(Failures.problemOf(failed));
    } catch (TimeoutException | InterruptedException silent) {
      throw new Refusal(Troubles.unavailable(server, "did not answer within startupTimeoutMs."));
    }
  }

  public void cancel(long id) {
    if (waiting.remove(id) != null) {
      if (!isModern() || !transport.isHttp()) {
        tell("notifications/cancelled", Json.object().put("requestId", id));
      }
      transport.drop(id);
    }
  }

  public void tell(String method, ObjectNode params) {
    var _ = transport.send(RpcRequest.notification(method, params), headers());
  }

  public void respond(RpcResponse response) {
    var _ = transport.send((ObjectNode) response.json(), headers());
  }

  public Duration silence() {
    return Duration.ofNanos(System.nanoTime() - heardAt);
  }

  /** Completes with the reason, once the server has gone. */
  public CompletableFuture<Problem> ended() {
    return ended;
  }

  /** The end of what the server has logged, without its secrets. */
  public String lastWords() {
    String line = redactor.redact(transport.logTail()).strip().replaceAll("\\s+", " ");
    return Visible.escape(line.substring(Math.max(0, line.length() - LAST_WORDS_CHARS)));
  }

  /** The message of an error response, quoted and without the server's secrets. */
  public String complaintIn(JsonNode response) {
    String message = response.at("/error/message").asText();
    return Visible.escape(
        Names.quote(
            redactor.redact(message.substring(0, Math.min(message.length(), LAST_WORDS_CHARS)))));
  }

  public void close() {
    transport.close();
  }

  void speak(String revision) {
    this.revision = revision;
  }

  Transport transport() {
    return transport;
  }

  Map<String, String> headers() {
    var headers = new HashMap<String, String>();
    if (!revision.isEmpty()) {
      headers.put("MCP-Protocol-Version", revision);
    }
    return headers;
  }

  private void fail(long id, Problem problem) {
    CompletableFuture<JsonNode> response = waiting.remove(id);
    if (response != null) {
      response.completeExceptionally(new Refusal(problem));
    }
  }

  private final class Inbox implements Transport.Receiver {
    @Override
    public void message(JsonNode message) {
      heardAt = System.nanoTime();
      if (message.has("method")) {
        unasked.accept(message);
        return;
      }
      CompletableFuture<JsonNode> response = waiting.remove(message.path("id").asLong());
      if (response != null) {
        response.complete(message);
      }
    }

    @Override
    public void failed(long id, Problem problem) {
      fail(id, problem);
    }

    @Override
    public void ended(Problem problem) {
      ended.complete(problem);
      waiting.keySet().forEach(id -> fail(id, problem));
    }
  }
}
