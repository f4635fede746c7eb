package dev.fleetbridge.cli.tunnel;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One command from the tunnel service.
 *
 * @param deadlineNanos on the clock of {@link System#nanoTime}
 */
record Errand(
    String requestId,
    String shardToken,
    String type,
    String channel,
    JsonNode headers,
    JsonNode message,
    long deadlineNanos) {
  static final String MAIN_CHANNEL = "main";

  /** For a command with no deadline of its own. It is above a gateway's longest reply time. */
  static final Duration LONGEST = Duration.ofMinutes(15);

  private static final Pattern TIMEOUT = Pattern.compile("([0-9]{1,18})(ns|us|ms|s|m|h)");
  private static final Map<String, TimeUnit> UNITS =
      Map.of(
          "ns", TimeUnit.NANOSECONDS,
          "us", TimeUnit.MICROSECONDS,
          "ms", TimeUnit.MILLISECONDS,
          "s", TimeUnit.SECONDS,
          "m", TimeUnit.MINUTES,
          "h", TimeUnit.HOURS);

  static Errand of(JsonNode command, long receivedNanos) {
    String channel = command.path("channel").asText("");
    return new Errand(
        command.path("request_id").asText(),
        command.path("shard_token").asText(),
        command.path("command_type").asText(),
        channel.isEmpty() ? MAIN_CHANNEL : channel,
        command.path("headers"),
        command.path("jsonrpc"),
        receivedNanos + timeoutOf(command.path("response_timeout")).toNanos());
  }

  /** The protocol takes a malformed timeout for none. */
  static Duration timeoutOf(JsonNode given) {
    Matcher timeout = TIMEOUT.matcher(given.isTextual() ? given.textValue() : "");
    if (!timeout.matches()) {
      return LONGEST;
    }
    long nanos =
        Objects.requireNonNull(UNITS.get(timeout.group(2)))
            .toNanos(Long.parseLong(timeout.group(1)));
    return Duration.ofNanos(Math.min(nanos, LONGEST.toNanos()));
  }

  long nanosLeft() {
    return deadlineNanos - System.nanoTime();
  }

  boolean isRequest() {
    return message.has("id") && message.has("method");
  }
}
