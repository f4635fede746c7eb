package dev.fleetbridge.gateway.copy;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.link.Pieces;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The steps of one copy on one device. A step that a lost link swallows is sent again. */
final class Leg {
  private static final long MAX_PAUSE_MILLIS = 250;

  private final Terminus device;
  private final String copyId;

  /** Until then, a step can overtake the call that opens the copy, which waits for its audit. */
  private volatile boolean knownThere;

  private volatile boolean closed;

  Leg(Terminus device, String copyId) {
    this.device = device;
    this.copyId = copyId;
  }

  Reply open(Call.Builder call) {
    knownThere = true;
    return device.send(call.setId(copyId)).join();
  }

  /** Notes that the device has finished with the copy by itself. */
  void closed() {
    closed = true;
  }

  CompletableFuture<Piece> take(CopyStep.Builder step, BooleanSupplier unwanted) {
    var taken = new CompletableFuture<Piece>();
    long giveUpAt = System.nanoTime() + Pieces.RESUME_LIMIT.toNanos();
    new Attempts(step.setCopyId(copyId).build(), unwanted, giveUpAt, taken).make(1);
    return taken;
  }

  CompletableFuture<Piece> end(Problem why) {
    return take(CopyStep.newBuilder().setEnd(why.toFailure()), () -> closed);
  }

  private final class Attempts {
    private final CopyStep step;
    private final BooleanSupplier unwanted;
    private final long giveUpAt;
    private final CompletableFuture<Piece> taken;

    Attempts(
        CopyStep step, BooleanSupplier unwanted, long giveUpAt, CompletableFuture<Piece> taken) {
      this.step = step;
      this.unwanted = unwanted;
      this.giveUpAt = giveUpAt;
      this.taken = taken;
    }

    void make(long pauseMillis) {
      if (unwanted.getAsBoolean()) {
        taken.completeExceptionally(new Refusal(Pieces.CANCELLED));
        return;
      }
      try {
        var _ =
            device
                .send(Call.newBuilder().setId(Handles.create("step")).setCopyStep(step))
                .thenAccept(reply -> judge(reply, pauseMillis));
      } catch (RuntimeException refused) {
        judge(Failures.problemOf(refused).toReply(""), pauseMillis);
      }
    }

    private void judge(Reply reply, long pauseMillis) {
      if (!reply.hasFailure()) {
        knownThere = true;
        taken.complete(reply.getPiece());
        return;
      }
      Problem problem = Problem.of(reply.getFailure());
      boolean passing =
          Pieces.PASSING.contains(problem.code())
              || (problem.code() == ErrorCode.SESSION_ENDED && !knownThere);
      if (!passing) {
        taken.completeExceptionally(new Refusal(problem));
      } else if (System.nanoTime() - giveUpAt >= 0) {
        taken.completeExceptionally(
            new Refusal(
                ErrorCode.TIMED_OUT,
                "The copy stood still for "
                    + Pieces.RESUME_LIMIT.toSeconds()
                    + " s. "
                    + problem.message(),
                "Copy again when both devices are online."));
      } else {
        var _ =
            ForkJoinPool.commonPool()
                .schedule(
                    () -> make(Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS)),
                    pauseMillis,
                    TimeUnit.MILLISECONDS);
      }
    }
  }
}
