package dev.fleetbridge.device.upstream.transport;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLHandshakeException;

/**
 * Streamable HTTP, in either era. It sends only the configured headers, and only to that origin.
 */
public final class HttpTransport implements Transport {
  private static final String SESSION = "Mcp-Session-Id";
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
  private static final Duration GOODBYE_LIMIT = Duration.ofSeconds(2);
  private static final Duration LISTEN_AGAIN = Duration.ofSeconds(1);

  private final String server;
  private final Map<String, String> ownHeaders;
  private final Receiver receiver;
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_LIMIT)
          .build();
  private final Map<Long, Thread> open = new ConcurrentHashMap<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile URI url;
  private volatile String session = "";

  public HttpTransport(String server, URI url, Map<String, String> ownHeaders, Receiver receiver) {
    this.server = server;
    this.url = url;
    this.ownHeaders = ownHeaders;
    this.receiver = receiver;
    try {
      request(Map.of());
    } catch (IllegalArgumentException quotesTheSecret) {
      client.shutdownNow();
      throw new Refusal(
          Troubles.unavailable(server, "has a url or a header that HTTP does not allow."));
    }
  }

  @Override
  public CompletableFuture<?> send(ObjectNode message, Map<String, String> headers) {
    long id = message.has("method") ? message.path("id").asLong() : 0;
    byte[] body = Json.bytes(message);
    var done = new CompletableFuture<Void>();
    Thread exchange =
        Thread.ofVirtual()
            .unstarted(
                () -> {
                  try {
                    receiver.failed(id, post(id, body, headers));
                  } finally {
                    open.remove(id);
                    done.complete(null);
                  }
                });
    if (id != 0) {
      open.put(id, exchange);
    }
    exchange.start();
    return done;
  }

  @Override
  public boolean isHttp() {
    return true;
  }

  @Override
  public void drop(long id) {
    Optional.ofNullable(open.remove(id)).ifPresent(Thread::interrupt);
  }

  @Override
  public void listen(Map<String, String> headers) {
    Thread.startVirtualThread(
        () -> {
          try {
            while (!closed.get() && listenOnce(headers)) {
              Thread.sleep(LISTEN_AGAIN);
            }
          } catch (IOException | InterruptedException | RpcError gone) {
            // Calls and health checks find out by themselves.
          }
        });
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      CompletableFuture<?> goodbye =
          session.isEmpty()
              ? CompletableFuture.completedFuture(null)
              : client.sendAsync(
                  request(Map.of()).DELETE().timeout(GOODBYE_LIMIT).build(),
                  HttpResponse.BodyHandlers.discarding());
      var _ = goodbye.whenComplete((_, _) -> client.shutdownNow());
      receiver.ended(Troubles.lost(server, "was disconnected."));
    }
  }

  private boolean listenOnce(Map<String, String> headers) throws IOException, InterruptedException {
    HttpResponse<InputStream> response =
        client.send(request(headers).GET().build(), HttpResponse.BodyHandlers.ofInputStream());
    try (var _ = response.body()) {
      return follow(response);
    }
  }

  /** Returns what to tell a request that is still without a response afterwards. */
  private Problem post(long id, byte[] body, Map<String, String> headers) {
    try {
      HttpResponse<InputStream> response = post(body, headers);
      if (isMovedWithinOrigin(response)) {
        response.body().close();
        response = post(body, headers);
      }
      response.headers().firstValue(SESSION).ifPresent(given -> session = given);
      return follow(response)
          ? Troubles.lost(server, "ended its stream without an answer.")
          : take(id, response);
    } catch (ConnectException | HttpConnectTimeoutException | SSLHandshakeException unreachable) {
      return Troubles.unavailable(
          server,
          "cannot be reached at %s (%s)."
              .formatted(url.getAuthority(), unreachable.getClass().getSimpleName()));
    } catch (RpcError tooLarge) {
      return Troubles.lost(server, Messages.tooLarge());
    } catch (IOException | InterruptedException | IllegalArgumentException broken) {
      return Troubles.lost(server, "lost its connection.");
    }
  }

  private HttpResponse<InputStream> post(byte[] body, Map<String, String> headers)
      throws IOException, InterruptedException {
    return client.send(
        request(headers)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build(),
        HttpResponse.BodyHandlers.ofInputStream());
  }

  /** Some frameworks redirect /mcp to /mcp/. Any other origin would be given our secrets. */
  private boolean isMovedWithinOrigin(HttpResponse<?> response) {
    Optional<URI> target =
        response
            .headers()
            .firstValue("Location")
            .filter(_ -> response.statusCode() == 307 || response.statusCode() == 308)
            .map(url::resolve)
            .filter(next -> next.resolve("/").equals(url.resolve("/")));
    target.ifPresent(next -> url = next);
    return target.isPresent();
  }

  /** Reads an event stream to its end. False if the response is none. */
  private boolean follow(HttpResponse<InputStream> response) throws IOException {
    if (response.statusCode() != 200
        || !response
            .headers()
            .firstValue("Content-Type")
            .orElse("")
            .startsWith("text/event-stream")) {
      return false;
    }
    try (InputStream stream = response.body()) {
      ServerEvents.read(stream, data -> Messages.in(data).forEach(receiver::message));
    }
    return true;
  }

  private Problem take(long id, HttpResponse<InputStream> response) throws IOException {
    int status = response.statusCode();
    byte[] body;
    try (InputStream stream = response.body()) {
      body = stream.readNBytes(Limits.MESSAGE_BYTES + 1);
    }
    if (status == 401 || status == 403) {
      return Troubles.unavailable(
          server,
          "refused the device's credentials (HTTP " + status + "). They come from headerRefs.");
    }
    if (status == 404 && !session.isEmpty()) {
      session = "";
      Problem expired = Troubles.unavailable(server, "has forgotten its session.");
      receiver.failed(id, expired);
      close();
      return expired;
    }
    if (body.length > Limits.MESSAGE_BYTES) {
      return Troubles.lost(server, Messages.tooLarge());
    }
    Messages.in(body).forEach(receiver::message);
    String what = "answered HTTP " + status + " without a response to the request.";
    return status >= 300 && status < 500
        ? Troubles.unavailable(server, what)
        : Troubles.lost(server, what);
  }

  private HttpRequest.Builder request(Map<String, String> headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url).header("Accept", "application/json, text/event-stream");
    ownHeaders.forEach(request::setHeader);
    headers.forEach(request::setHeader);
    return session.isEmpty() ? request : request.setHeader(SESSION, session);
  }
}
