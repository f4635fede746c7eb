package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.processes.output.Transcript;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Duration;
import java.util.function.Supplier;

/** A call that is waiting on a session. Only the session's actor touches it. */
final class Waiter {
  final Job job;
  final Wait wait;
  final Supplier<ToolResult> reply;

  private final long sinceNanos = System.nanoTime();
  private long scanned;

  /** What a look at the output found. */
  enum Sight {
    MATCH,
    MORE_TO_SEE,
    NOTHING_YET
  }

  /** The pattern counts only in output after the given position. */
  Waiter(Job job, Wait wait, long from, Supplier<ToolResult> reply) {
    this.job = job;
    this.wait = wait;
    this.reply = reply;
    scanned = from;
  }

  Sight look(Transcript transcript) {
    Transcript.Stretch stretch = transcript.stretch(scanned);
    scanned = stretch.resume();
    return wait.matches(stretch.text())
        ? Sight.MATCH
        : stretch.more() ? Sight.MORE_TO_SEE : Sight.NOTHING_YET;
  }

  /** How long until its limit, or until it has been quiet for long enough if nothing more comes. */
  Duration timeLeft(Transcript transcript) {
    long now = System.nanoTime();
    Duration left = wait.limit().minusNanos(now - sinceNanos);
    Duration quiet = wait.quiet();
    if (quiet == null) {
      return left;
    }
    Duration untilQuiet =
        quiet.minusNanos(Math.min(now - sinceNanos, now - transcript.lastWriteNanos()));
    return untilQuiet.compareTo(left) < 0 ? untilQuiet : left;
  }
}
