package dev.fleetbridge.gateway.copy;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.protocol.tools.fleet.SendCopy;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.link.Pieces;
import java.util.ArrayDeque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * One copy. The destination holds the call itself, so its ledger makes the arrival happen at most
 * once and serves get_call_result. This only moves pieces, which can be moved again.
 */
public final class Copy {
  private static final Problem DONE = new Problem(ErrorCode.SESSION_ENDED, "The copy is over.", "");

  /** After these, the destination may still be waiting for pieces. */
  private static final Set<ErrorCode> UNDECIDED =
      Set.of(ErrorCode.STILL_RUNNING, ErrorCode.OUTCOME_UNKNOWN);

  /** These would speak for the destination, which a source may not do. */
  private static final Set<ErrorCode> NOT_A_SOURCES =
      Set.of(ErrorCode.STILL_RUNNING, ErrorCode.OUTCOME_UNKNOWN, ErrorCode.APPROVAL_REQUIRED);

  private final String id;
  private final CopyFile call;
  private final Leg source;
  private final Leg destination;
  private final CompletableFuture<Reply> reply = new CompletableFuture<>();

  /** Completes with the first reason to stop. */
  private final CompletableFuture<Problem> stop = new CompletableFuture<>();

  private volatile CompletableFuture<Boolean> awaited = new CompletableFuture<>();

  /** The call must name both of its devices. */
  public Copy(String id, CopyFile call, Terminus source, Terminus destination) {
    this.id = id;
    this.call = call;
    this.source = new Leg(source, Handles.create(requireNonNull(call.sourceDevice())));
    this.destination = new Leg(destination, id);
  }

  /**
   * Starts it, and returns the caller's reply. The copy can go on after that.
   *
   * @param handOver sends the call to the destination, once the source is open
   * @param whenOver runs when no more pieces will move
   */
  public CompletableFuture<Reply> start(
      Supplier<CompletableFuture<Reply>> handOver, Runnable whenOver) {
    Thread.ofVirtual()
        .name("copy")
        .start(
            () -> {
              try {
                run(handOver);
              } catch (RuntimeException failure) {
                reply.complete(Failures.problemOf(failure).toReply(id));
              } finally {
                whenOver.run();
              }
            });
    return reply;
  }

  public void cancel() {
    stop.complete(Pieces.CANCELLED);
  }

  private void run(Supplier<CompletableFuture<Reply>> handOver) {
    openSource();
    try {
      if (stop.isDone()) {
        throw new Refusal(stop.join());
      }
      var _ = handOver.get().thenAccept(this::answer);
      movePieces();
    } finally {
      stop.complete(DONE);
      var _ = source.end(DONE);
    }
  }

  private void openSource() {
    var request = new SendCopy(call.source(), requireNonNull(call.destinationDevice()), id);
    Reply opened =
        source.open(
            Call.newBuilder()
                .setTool(SendCopy.SPEC.name())
                .setArguments(ByteString.copyFrom(Json.bytes(request))));
    if (opened.hasFailure()) {
      throw new Refusal(atSource(Problem.of(opened.getFailure())));
    }
  }

  private void answer(Reply answer) {
    if (!answer.hasFailure() || !UNDECIDED.contains(Problem.of(answer.getFailure()).code())) {
      destination.closed();
      stop.complete(DONE);
    }
    reply.complete(answer);
  }

  /** The first piece goes alone: it holds the listing, which the destination may well refuse. */
  private void movePieces() {
    var _ = stop.thenRun(() -> awaited.complete(false));
    var window = new ArrayDeque<CompletableFuture<Boolean>>();
    boolean arrived = isLast(move(0));
    for (long index = 1; !arrived && !stop.isDone(); index++) {
      window.addLast(move(index));
      arrived = window.size() == Pieces.WINDOW && isLast(window.removeFirst());
    }
    if (!arrived) {
      var _ = destination.end(stop.join());
    }
  }

  /** Whether that was the last piece. It waits no longer than the copy lasts. */
  private boolean isLast(CompletableFuture<Boolean> moving) {
    awaited = moving;
    try {
      return !stop.isDone() && moving.join();
    } catch (CompletionException failure) {
      stop.complete(Failures.problemOf(failure));
      return false;
    }
  }

  private CompletableFuture<Boolean> move(long index) {
    return source
        .take(CopyStep.newBuilder().setFetch(index), stop::isDone)
        .thenApply(piece -> checked(piece, index))
        .exceptionally(
            failure -> {
              throw new Refusal(atSource(Failures.problemOf(failure)));
            })
        .thenCompose(
            piece ->
                destination
                    .take(CopyStep.newBuilder().setDeliver(piece), stop::isDone)
                    .thenApply(_ -> !piece.getSha256().isEmpty()));
  }

  /** Past the last piece a source answers with an empty one, whose failure nobody waits for. */
  private static Piece checked(Piece piece, long index) {
    if (piece.getIndex() != index || piece.getSerializedSize() > Pieces.MAX_BYTES) {
      throw new Refusal(
          ErrorCode.IO_ERROR, "It sent a piece that was not asked for.", "Check that device.");
    }
    return piece;
  }

  private Problem atSource(Problem problem) {
    return new Problem(
        NOT_A_SOURCES.contains(problem.code()) ? ErrorCode.IO_ERROR : problem.code(),
        "Nothing was copied from " + call.sourceDevice() + ". " + problem.message(),
        problem.remedy());
  }
}
