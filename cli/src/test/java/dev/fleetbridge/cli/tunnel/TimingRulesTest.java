package dev.fleetbridge.cli.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fleetbridge.protocol.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimingRulesTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "0s, PT0S",
    "7ns, PT0.000000007S",
    "7us, PT0.000007S",
    "4500ms, PT4.5S",
    "2m, PT2M",
    "999999999999999999h, PT15M"
  })
  void a_timeout_is_a_whole_number_and_a_unit(String given, Duration meant) {
    assertThat(Errand.timeoutOf(TextNode.valueOf(given))).isEqualTo(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "30",
        "\"4.5s\"",
        "\"-1s\"",
        "\"1m30s\"",
        "\"1s \"",
        "\"30d\"",
        "\"99999999999999999999s\""
      })
  void any_other_is_taken_for_none(String json) {
    assertThat(Errand.timeoutOf(Json.parse(json.getBytes(UTF_8)))).isEqualTo(Errand.LONGEST);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "5 | 5",
        "Tue, 01 Jan 2030 00:00:09 GMT | 9",
        "Mon, 31 Dec 2029 00:00:00 GMT | 0",
        "-5 | 0",
        "soon | 0",
        "999999999999999999 | 60"
      })
  void a_pause_is_as_long_as_the_service_asks_within_reason(String retryAfter, long seconds) {
    assertThat(new Backoff().next(retryAfter, NOW).toMillis())
        .isBetween(seconds * 1000 + 100, seconds * 1000 + 200);
  }

  @Test
  void pauses_grow_to_a_limit() {
    var backoff = new Backoff();

    assertThat(Stream.generate(() -> backoff.next("", NOW).toMillis()).skip(7).limit(100))
        .allMatch(millis -> millis >= 7500 && millis <= 15_000);
  }
}
