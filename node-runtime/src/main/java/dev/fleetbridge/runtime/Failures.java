package dev.fleetbridge.runtime;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where exceptions become problems, once, at the edge. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  public static Problem problemOf(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.problem();
    }
    boolean wrapper =
        failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof UncheckedIOException;
    if (wrapper && failure.getCause() != null) {
      return problemOf(failure.getCause());
    }
    if (failure instanceof IOException) {
      return new Problem(
          ErrorCode.IO_ERROR,
          "Input or output failed: " + failure,
          "Check the disk, the path and its permissions, then try again.");
    }
    if (failure instanceof RejectedExecutionException) {
      return new Problem(
          ErrorCode.BUSY, "Too much work is waiting, so nothing ran.", "Try again in a moment.");
    }
    LOG.error("Unexpected failure", failure);
    return new Problem(
        ErrorCode.INTERNAL,
        "Fleetbridge hit a fault of its own (" + failure.getClass().getSimpleName() + ").",
        "Its log has the details. Check whether the call took effect before you repeat it.");
  }
}
