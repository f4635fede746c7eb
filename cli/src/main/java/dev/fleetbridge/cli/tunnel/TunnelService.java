package dev.fleetbridge.cli.tunnel;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Version;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service's side of one tunnel: the long poll, and the responses with their retry rules. */
final class TunnelService {
  static final int BATCH = 25;

  private static final Logger LOG = LoggerFactory.getLogger(TunnelService.class);
  private static final String WIRE_VERSION = "2026-08-25";
  private static final Duration POLL_WAIT = Duration.ofSeconds(15);
  private static final Duration REQUEST_LIMIT = Duration.ofSeconds(60);
  private static final long MAX_POLL_BYTES = (BATCH + 1L) * Limits.MESSAGE_BYTES;
  private static final Set<Integer> WORTH_RETRYING = Set.of(408, 429, 502, 503, 504);
  private static final int MAX_NOTIFY_ATTEMPTS = 3;

  /** Lenient, so that one odd message is the gateway's to refuse and does not cost its batch. */
  private static final JsonMapper POLLS =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private final HttpClient http;
  private final String url;
  private final String key;
  private final String channels;
  private final String instance = UUID.randomUUID().toString();

  private record Stamped(long receivedNanos, ByteBuffer body) {}

  TunnelService(HttpClient http, String url, String key, Collection<String> channelNames) {
    this.http = http;
    this.url = url;
    this.key = key;
    ObjectNode info = Json.object().put("version", 1);
    channelNames.forEach(name -> info.withArrayProperty("channels").addObject().put("name", name));
    channels = info.toString();
  }

  /** Waits for commands, of which there may be none. It outlasts all that a retry can mend. */
  List<Errand> poll(int limit) throws InterruptedException {
    HttpRequest request =
        request("/poll?limit=" + limit + "&timeout_ms=" + POLL_WAIT.toMillis()).build();
    for (var backoff = new Backoff(); ; ) {
      String retryAfter = "";
      try {
        HttpResponse<Stamped> response = exchange(request);
        int status = response.statusCode();
        if (status == 200 || status == 204) {
          return errandsIn(response.body());
        }
        if (status != 408 && status != 429 && status < 500) {
          throw refusedWith(status);
        }
        retryAfter = retryAfterOf(response);
        LOG.warn("The tunnel service answered {}. Trying again.", status);
      } catch (IOException failure) {
        LOG.warn("Cannot poll the tunnel service ({}). Trying again.", failure.toString());
      }
      backoff.pause(retryAfter);
    }
  }

  private static List<Errand> errandsIn(Stamped reply) throws IOException {
    try {
      return POLLS
          .readTree(reply.body().array())
          .path("commands")
          .valueStream()
          .map(command -> Errand.of(command, reply.receivedNanos()))
          .toList();
    } catch (JsonProcessingException malformed) {
      // Its own message would quote the commands into the log.
      throw new IOException("its reply is not JSON", malformed);
    }
  }

  private static Refusal refusedWith(int status) {
    return new Refusal(
        status == 401 || status == 403 ? ErrorCode.UNAUTHORIZED : ErrorCode.INVALID_CONFIG,
        "The tunnel service answered " + status + ".",
        "Check the tunnel's id, and that $" + TunnelCommand.KEY_VARIABLE + " may use it.");
  }

  /** Delivers the last word on a command. Only its deadline, which interrupts, ends the retries. */
  void finish(Errand errand, ObjectNode response) throws InterruptedException {
    HttpRequest request = responseTo(errand, response);
    for (var backoff = new Backoff(); ; ) {
      try {
        HttpResponse<Stamped> reply = exchange(request);
        int status = reply.statusCode();
        if (!WORTH_RETRYING.contains(status)) {
          // A 404 says that nobody is waiting any more.
          if (status >= 300 && status != 404) {
            LOG.warn("The tunnel service refused a response with {}.", status);
          }
          return;
        }
        backoff.pause(retryAfterOf(reply));
      } catch (IOException lost) {
        backoff.pause("");
      }
    }
  }

  /** Says whether it was delivered. One that may have arrived is never sent again. */
  boolean notifyOf(Errand errand, JsonNode notification) throws InterruptedException {
    HttpRequest request =
        responseTo(errand, Relay.response("jsonrpc_notify", 200).set("resp_json", notification));
    var backoff = new Backoff();
    for (int attempt = 0; attempt < MAX_NOTIFY_ATTEMPTS; attempt++) {
      try {
        HttpResponse<Stamped> reply = exchange(request);
        if (reply.statusCode() != 429) {
          return reply.statusCode() < 300;
        }
        backoff.pause(retryAfterOf(reply));
      } catch (ConnectException | HttpConnectTimeoutException neverSent) {
        backoff.pause("");
      } catch (IOException perhapsSent) {
        return false;
      }
    }
    return false;
  }

  private HttpRequest responseTo(Errand errand, ObjectNode response) {
    response.put("request_id", errand.requestId()).put("channel", errand.channel());
    return request("/response")
        .header("Content-Type", "application/json")
        .header("X-Tunnel-Shard-Token", errand.shardToken())
        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(response)))
        .build();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + path))
        .header("Authorization", "Bearer " + key)
        .header("X-Tunnel-Client-Name", "fleetbridge")
        .header("X-Tunnel-Client-Version", Version.CURRENT)
        .header("X-Tunnel-Client-Wire-Protocol-Version", WIRE_VERSION)
        .header("X-Tunnel-Client-Instance-Id", instance)
        .header("X-Tunnel-MCP-Server-Info", channels);
  }

  /** The time limit covers the body too. Deadlines run from the arrival of the headers. */
  private HttpResponse<Stamped> exchange(HttpRequest request)
      throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<Stamped>> pending =
        http.sendAsync(
            request,
            _ -> {
              long now = System.nanoTime();
              return HttpResponse.BodySubscribers.mapping(
                  HttpResponse.BodySubscribers.limiting(
                      HttpResponse.BodySubscribers.ofByteArray(), MAX_POLL_BYTES),
                  body -> new Stamped(now, ByteBuffer.wrap(body)));
            });
    try {
      return pending.get(REQUEST_LIMIT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
    } finally {
      pending.cancel(true);
    }
  }

  private static String retryAfterOf(HttpResponse<?> response) {
    return response.headers().firstValue("Retry-After").orElse("");
  }
}
