package dev.fleetbridge.gateway.http;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Reads request bodies within a limit for each, and a budget for all that are held at once. */
final class Bodies {
  static final long BUDGET_BYTES = 128L * 1024 * 1024;

  /** A body up to this size is read whatever others hold, so one caller's uploads stop no call. */
  private static final int SMALL_BYTES = 64 * 1024;

  private static final Duration READ_LIMIT = Duration.ofSeconds(60);

  /** Reading a little past the limit lets a client that is still sending get to see the error. */
  private static final long DRAIN_BYTES = 4L * Limits.MESSAGE_BYTES;

  private final Materializer materializer;
  private final int maxBytes;
  private final Supplier<RuntimeException> tooLarge;
  private final AtomicLong held = new AtomicLong();

  Bodies(Materializer materializer, int maxBytes, Supplier<RuntimeException> tooLarge) {
    this.maxBytes = maxBytes;
    this.tooLarge = tooLarge;
    this.materializer = materializer;
  }

  /**
   * Hands the body to the work, with what it must run to give the body's share of the budget back.
   */
  <T> CompletionStage<T> read(
      HttpEntity entity, BiFunction<byte[], Runnable, CompletionStage<T>> work) {
    if (entity instanceof HttpEntity.Strict whole) {
      return work.apply(whole.getData().toArrayUnsafe(), () -> {});
    }
    if (entity.getContentLengthOption().orElse(0) > DRAIN_BYTES) {
      throw tooLarge.get();
    }
    var body = new Body();
    return entity
        .getDataBytes()
        .completionTimeout(READ_LIMIT)
        .takeWhile(body::add)
        .runWith(Sink.ignore(), materializer)
        .handle((_, failure) -> body.bytes(failure))
        .thenCompose(bytes -> work.apply(bytes, body::release))
        .whenComplete(
            (_, failure) -> {
              if (failure != null) {
                body.release();
              }
            });
  }

  /** Consumes the body of a refused request, so that its connection can carry the refusal. */
  CompletionStage<?> discard(HttpEntity entity) {
    return entity instanceof HttpEntity.Strict
            || entity.getContentLengthOption().orElse(0) > DRAIN_BYTES
        ? CompletableFuture.completedFuture(entity)
        : entity
            .getDataBytes()
            .limitWeighted(DRAIN_BYTES, part -> (long) part.size())
            .completionTimeout(Duration.ofSeconds(2))
            .runWith(Sink.ignore(), materializer);
  }

  private final class Body {
    ByteString kept = ByteString.emptyByteString();
    long seen;

    boolean add(ByteString part) {
      boolean whole = seen == kept.size();
      seen += part.size();
      boolean hasRoom = seen <= SMALL_BYTES || held.get() + part.size() <= BUDGET_BYTES;
      if (whole && seen <= maxBytes && hasRoom) {
        held.addAndGet(part.size());
        kept = kept.concat(part);
      }
      return seen <= DRAIN_BYTES;
    }

    synchronized void release() {
      held.addAndGet(-kept.size());
      kept = ByteString.emptyByteString();
    }

    byte[] bytes(@Nullable Throwable failure) {
      if (seen > maxBytes) {
        throw tooLarge.get();
      }
      if (failure != null) {
        throw new RpcError(
            400,
            RpcError.PARSE,
            "The body did not arrive whole within "
                + READ_LIMIT.toSeconds()
                + " s. Send it again.");
      }
      if (seen > kept.size()) {
        throw new Refusal(
            ErrorCode.BUSY,
            "The gateway is holding too many large requests, so nothing ran.",
            "Try again in a moment.");
      }
      return kept.toArrayUnsafe();
    }
  }
}
