package dev.fleetbridge.gateway.copy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.runtime.link.Pieces;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The gateway's part of a copy, between two mock devices. */
class CopyTest {
  private static final int PIECES = 40;
  private static final CopyFile CALL = new CopyFile("a", "x", "b", "y", false);

  private final Set<Long> delivered = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Reply> outcome = new CompletableFuture<>();

  @Test
  void lost_steps_are_sent_again_within_the_window_and_the_call_only_once() {
    var random = new Random(1);
    var handedOver = new AtomicInteger();
    var aheadOfWindow = new AtomicInteger();
    Terminus source =
        source(
            index -> {
              if (index >= Pieces.WINDOW && !delivered.contains(index - Pieces.WINDOW)) {
                aheadOfWindow.incrementAndGet();
              }
              return random.nextInt(3) == 0 ? failure(ErrorCode.DEVICE_OFFLINE) : piece(index);
            });
    Terminus lossy =
        call ->
            random.nextInt(3) == 0
                ? CompletableFuture.completedFuture(failure(ErrorCode.DEVICE_OFFLINE))
                : destination(call);

    Reply reply =
        new Copy("b_1", CALL, source, lossy)
            .start(
                () -> {
                  handedOver.incrementAndGet();
                  return outcome;
                },
                () -> {})
            .join();

    assertThat(reply.hasFailure()).isFalse();
    assertThat(handedOver).hasValue(1);
    assertThat(aheadOfWindow).hasValue(0);
  }

  @Test
  void a_source_cannot_ask_for_approval_in_the_destinations_name() {
    assertThat(failureWith(_ -> failure(ErrorCode.APPROVAL_REQUIRED)))
        .startsWith("IO_ERROR: Nothing was copied from a.");
  }

  @Test
  void a_piece_that_is_too_large_or_not_the_one_asked_for_ends_the_copy() {
    var huge = Piece.newBuilder().setData(ByteString.copyFrom(new byte[Pieces.MAX_BYTES]));

    assertThat(failureWith(_ -> Reply.newBuilder().setPiece(huge).build()))
        .contains("not asked for");
    assertThat(delivered).isEmpty();
  }

  private String failureWith(Function<Long, Reply> fetch) {
    Reply reply =
        new Copy("b_1", CALL, source(fetch), this::destination)
            .start(() -> outcome, () -> {})
            .join();
    return Problem.of(reply.getFailure()).render();
  }

  private static Terminus source(Function<Long, Reply> fetch) {
    return call ->
        CompletableFuture.completedFuture(
            call.getCopyStep().hasFetch()
                ? fetch.apply(call.getCopyStep().getFetch())
                : Reply.getDefaultInstance());
  }

  private CompletableFuture<Reply> destination(Call.Builder call) {
    CopyStep step = call.getCopyStep();
    if (step.hasEnd()) {
      outcome.complete(Reply.newBuilder().setFailure(step.getEnd()).build());
    } else if (delivered.add(step.getDeliver().getIndex()) && delivered.size() == PIECES) {
      outcome.complete(Reply.getDefaultInstance());
    }
    return CompletableFuture.completedFuture(Reply.getDefaultInstance());
  }

  private static Reply piece(long index) {
    return index >= PIECES
        ? Reply.getDefaultInstance()
        : Reply.newBuilder()
            .setPiece(
                Piece.newBuilder().setIndex(index).setSha256(index == PIECES - 1 ? "sum" : ""))
            .build();
  }

  private static Reply failure(ErrorCode code) {
    return new Problem(code, "It failed.", "").toReply("");
  }
}
