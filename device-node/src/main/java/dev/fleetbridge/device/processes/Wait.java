package dev.fleetbridge.device.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.commands.Waiting;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a reply waits for, besides the end of the process. */
record Wait(Duration limit, @Nullable LinePattern pattern, @Nullable Duration quiet) {
  private static final int MAX_PATTERN_CHARS = 1000;
  private static final Duration MATCH_LIMIT = Duration.ofMillis(250);

  static Wait upTo(Duration limit) {
    return new Wait(limit, null, null);
  }

  /** With something to wait for and no limit, it waits as long as the call may take. */
  static Wait of(Waiting call, Duration usual, Job job) {
    String regex = call.waitFor();
    if (regex != null && regex.length() > MAX_PATTERN_CHARS) {
      throw new Refusal(
          ErrorCode.INVALID_PATTERN,
          "wait_for has at most " + MAX_PATTERN_CHARS + " characters.",
          "Shorten it.");
    }
    Integer quietMs = call.quietMs();
    Double seconds = call.waitSeconds();
    Duration left = job.timeLeft();
    Duration asked =
        seconds != null
            ? Duration.ofMillis((long) (seconds * 1000))
            : regex != null || quietMs != null ? left : usual;
    return new Wait(
        asked.compareTo(left) < 0 ? asked : left,
        regex == null ? null : LinePattern.regex(regex, false),
        quietMs == null ? null : Duration.ofMillis(quietMs));
  }

  boolean matches(String text) {
    if (pattern == null || text.isEmpty()) {
      return false;
    }
    long deadline = System.nanoTime() + MATCH_LIMIT.toNanos();
    LineFinder finder =
        pattern.finder(
            () -> {
              if (System.nanoTime() - deadline > 0) {
                throw new Refusal(
                    ErrorCode.INVALID_PATTERN,
                    "wait_for is too slow to match. The process goes on, and list_sessions shows it.",
                    "Read again with a pattern that has no look-around or back-reference.");
              }
            });
    byte[] lines = (text.endsWith("\n") ? text : text + "\n").getBytes(UTF_8);
    finder.reset(lines, lines.length);
    return finder.next(0) >= 0;
  }
}
