package dev.fleetbridge.gateway.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.gateway.http.WebRequest;
import java.time.Duration;
import java.time.Instant;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignatureTest {
  private static final Instant NOW = Instant.ofEpochSecond(1_893_456_000);

  /** From `openssl dgst -sha256 -hmac key`, for the request of the first test. */
  private static final String HEX =
      "749c6bfb4988a768e5fbf1a577253d6938275d447cfa23756b1275f549d96a22";

  private static Signature of(String timestamp, String nonce, String hex, String body) {
    HttpRequest http =
        HttpRequest.POST("/api/v1/tool")
            .addHeader(RawHeader.create(Signature.TIMESTAMP, timestamp))
            .addHeader(RawHeader.create(Signature.NONCE, nonce))
            .addHeader(RawHeader.create(Signature.SIGNATURE, hex));
    return Signature.of(new WebRequest(http, body.getBytes(UTF_8), "peer", _ -> {}), NOW);
  }

  @Test
  void a_signature_covers_the_timestamp_the_nonce_and_the_exact_body() {
    assertThat(of("1893456000", "nonce-one", HEX, "{}").isBy("key")).isTrue();
    assertThat(of("1893456000", "nonce-one", "sha256=" + HEX, "{}").isBy("key")).isTrue();

    assertThat(of("1893456000", "nonce-one", HEX, "{}").isBy("other key")).isFalse();
    assertThat(of("1893456001", "nonce-one", HEX, "{}").isBy("key")).isFalse();
    assertThat(of("1893456000", "nonce-two", HEX, "{}").isBy("key")).isFalse();
    assertThat(of("1893456000", "nonce-one", HEX, "{ }").isBy("key")).isFalse();
    assertThat(of("1893456000", "nonce-one", "", "{}").isBy("key")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1893455700", "1893456300", "1893455700000", "1893456300000"})
  void a_timestamp_is_seconds_or_milliseconds_up_to_five_minutes_away(String timestamp) {
    assertThat(Duration.between(of(timestamp, "nonce-one", HEX, "").time(), NOW).abs())
        .hasMinutes(5);
  }

  @ParameterizedTest
  @CsvSource({
    "1893455699, nonce-one, gateway's clock",
    "1893456300001, nonce-one, gateway's clock",
    "999999999999999, nonce-one, gateway's clock",
    "-1893456000, nonce-one, malformed",
    "1893456000.5, nonce-one, malformed",
    "1893456000, short, malformed",
    "1893456000, two words, malformed"
  })
  void anything_else_is_refused(String timestamp, String nonce, String why) {
    assertThatThrownBy(() -> of(timestamp, nonce, HEX, ""))
        .hasMessageContainingAll("UNAUTHORIZED", why);
  }
}
