package dev.fleetbridge.device.transfer;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** One end of one copy. Its steps take turns on one thread, which also does the tidying up. */
final class Transfer {
  /** What sending and receiving do differently. */
  interface Side extends AutoCloseable {
    void open() throws IOException;

    Piece take(CopyStep step) throws IOException, InterruptedException;

    /** The result, once nothing is left to do. */
    Optional<ToolResult> result();

    @Override
    void close();
  }

  private record Turn(CopyStep step, CompletableFuture<Piece> answer) {}

  private final Side side;
  private final Job job;
  private final Duration idleLimit;
  private final BlockingDeque<Turn> turns = new LinkedBlockingDeque<>();
  private boolean over;

  Transfer(Side side, Job job, Duration idleLimit) {
    this.side = side;
    this.job = job;
    this.idleLimit = idleLimit;
    job.onCancel(() -> end(Pieces.CANCELLED));
  }

  boolean belongsTo(String caller) {
    return job.caller().equals(caller);
  }

  void end(Problem why) {
    var _ = take(CopyStep.newBuilder().setEnd(why.toFailure()).build());
  }

  synchronized CompletableFuture<Piece> take(CopyStep step) {
    var turn = new Turn(step, new CompletableFuture<>());
    if (over) {
      turn.answer().completeExceptionally(gone());
    } else if (step.hasEnd()) {
      turns.addFirst(turn);
    } else if (turns.size() < Pieces.WINDOW) {
      turns.addLast(turn);
    } else {
      turn.answer().completeExceptionally(new RejectedExecutionException());
    }
    return turn.answer();
  }

  /** Serves it to its end. The caller is answered only once nothing partial is left. */
  void run(Runnable forget) {
    Problem failure = null;
    try (side) {
      side.open();
      serve();
    } catch (DiskException e) {
      failure = e.problem();
    } catch (Throwable e) {
      failure = Failures.problemOf(e);
    }
    forget.run();
    if (failure == null) {
      job.answer(side.result().orElseThrow());
    } else {
      job.fail(failure);
    }
    refuseTheRest(failure == null ? gone() : new Refusal(failure));
  }

  private void serve() throws IOException, InterruptedException {
    while (side.result().isEmpty()) {
      Turn turn = turns.poll(idleLimit.toMillis(), TimeUnit.MILLISECONDS);
      if (turn == null) {
        throw new Refusal(
            ErrorCode.TIMED_OUT,
            "Nothing was heard of the copy for "
                + idleLimit.toSeconds()
                + " s, so nothing arrived.",
            "Copy again when both devices and the gateway are up.");
      }
      try {
        if (turn.step().hasEnd()) {
          throw new Refusal(Problem.of(turn.step().getEnd()));
        }
        turn.answer().complete(side.take(turn.step()));
      } finally {
        if (!turn.answer().isDone()) {
          turns.addFirst(turn);
        }
      }
    }
  }

  private void refuseTheRest(Refusal why) {
    synchronized (this) {
      over = true;
    }
    turns.forEach(turn -> turn.answer().completeExceptionally(why));
  }

  static Refusal gone() {
    return new Refusal(
        ErrorCode.SESSION_ENDED,
        "The copy is no longer open: the device restarted, or gave up waiting.",
        "Copy again.");
  }

  static Refusal malformed(String what) {
    return new Refusal(
        ErrorCode.IO_ERROR,
        "The copy was refused because of " + what + ". Nothing arrived.",
        "Copy again. If it happens again, the source device or the gateway is faulty.");
  }
}
