package dev.fleetbridge.gateway.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.mcp.Exchange;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.model.HttpEntities;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.MediaTypes;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.stream.ActorAttributes;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.OverflowStrategy;
import org.apache.pekko.stream.StreamSubscriptionTimeoutTerminationMode;
import org.apache.pekko.stream.javadsl.AsPublisher;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.stream.javadsl.SourceQueueWithComplete;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Answers one POST: as plain JSON if the response comes quickly, else as an event stream. Only a
 * stream can carry progress, and only writing to one reveals that the client has gone.
 */
final class Responder {
  private static final Duration STREAM_AFTER = Duration.ofMillis(500);
  private static final Duration KEEP_ALIVE = Duration.ofMillis(500);
  private static final Duration LASTING_KEEP_ALIVE = Duration.ofSeconds(10);
  private static final int MAX_UNSENT_EVENTS = 256;
  private static final ByteString COMMENT = ByteString.fromString(":\n\n");

  private static final Attributes NOBODY_READS =
      ActorAttributes.streamSubscriptionTimeout(
          Duration.ofSeconds(2), StreamSubscriptionTimeoutTerminationMode.cancel());

  private final ActorSystem<?> system;
  private final boolean mayStream;
  private final boolean lasting;
  private final CompletableFuture<HttpResponse> http = new CompletableFuture<>();
  private final CompletableFuture<Void> disconnected = new CompletableFuture<>();
  private @Nullable SourceQueueWithComplete<ByteString> events;

  /** A lasting stream opens at once, and is mostly silent. */
  Responder(ActorSystem<?> system, boolean mayStream, boolean lasting) {
    this.lasting = lasting;
    this.system = system;
    this.mayStream = mayStream;
  }

  synchronized void notifyClient(ObjectNode notification) {
    openStream();
    if (events != null) {
      var _ = events.offer(event(notification));
    }
  }

  /** In the modern era a disconnect cancels the request. In the legacy era it must not. */
  CompletionStage<HttpResponse> respond(Exchange exchange, boolean cancelOnDisconnect) {
    if (cancelOnDisconnect) {
      var _ = disconnected.thenRun(exchange.cancel());
    }
    if (lasting && !exchange.response().isDone()) {
      openStream();
    }
    var timer =
        exchange.response().isDone() || !mayStream
            ? null
            : system
                .scheduler()
                .scheduleOnce(STREAM_AFTER, this::openStream, system.executionContext());
    var _ =
        exchange
            .response()
            .thenAccept(
                response -> {
                  if (timer != null) {
                    timer.cancel();
                  }
                  finish(response);
                });
    return http;
  }

  private synchronized void finish(Optional<RpcResponse> response) {
    SourceQueueWithComplete<ByteString> stream = events;
    if (stream == null) {
      http.complete(
          response.map(Responses::of).orElseGet(() -> HttpResponse.create().withStatus(202)));
    } else if (response.isPresent()) {
      var _ = stream.offer(event(response.get().json())).whenComplete((_, _) -> stream.complete());
    } else {
      stream.complete();
    }
  }

  private synchronized void openStream() {
    if (!mayStream || http.isDone()) {
      return;
    }
    // If the client falls behind, old progress makes room. The response is last, so it never does.
    var queue =
        Source.<ByteString>queue(MAX_UNSENT_EVENTS, OverflowStrategy.dropHead())
            .toMat(Sink.<ByteString>asPublisher(AsPublisher.WITHOUT_FANOUT), Keep.both())
            .withAttributes(NOBODY_READS)
            .run(system);
    events = queue.first();
    // The queue also ends if the connection was reset before anything could read from it.
    var _ = queue.first().watchCompletion().whenComplete((_, _) -> disconnected.complete(null));
    Source<ByteString, NotUsed> body =
        Source.single(COMMENT)
            .concat(Source.fromPublisher(queue.second()))
            .keepAlive(lasting ? LASTING_KEEP_ALIVE : KEEP_ALIVE, () -> COMMENT);
    http.complete(
        HttpResponse.create()
            .addHeaders(
                List.of(
                    RawHeader.create("Cache-Control", "no-cache"),
                    RawHeader.create("X-Accel-Buffering", "no")))
            .withEntity(
                HttpEntities.createChunked(MediaTypes.TEXT_EVENT_STREAM.toContentType(), body)));
  }

  private static ByteString event(JsonNode message) {
    return ByteString.fromString("event: message\ndata: ")
        .concat(ByteString.fromArrayUnsafe(Json.bytes(message)))
        .concat(ByteString.fromString("\n\n"));
  }
}
