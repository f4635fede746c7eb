package dev.fleetbridge.gateway.rest;

import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;

/** The three headers of a signed request, and the text that the signature covers. */
record Signature(Instant time, String nonce, String message, String hex) {
  static final String TIMESTAMP = "X-ChromeBridge-Timestamp";
  static final String NONCE = "X-ChromeBridge-Nonce";
  static final String SIGNATURE = "X-ChromeBridge-Signature";

  /** How far a timestamp may be from the gateway's clock, either way. */
  static final Duration WINDOW = Duration.ofMinutes(5);

  static final Pattern TIMESTAMP_FORM = Pattern.compile("[0-9]{1,15}");
  static final Pattern NONCE_FORM = Pattern.compile("[!-~]{8,128}");

  /** As seconds it is past the year 5000, and as milliseconds it is in 1973. */
  private static final long MILLISECONDS_FROM = 100_000_000_000L;

  static Signature of(WebRequest request, Instant now) {
    String timestamp = request.header(TIMESTAMP);
    String nonce = request.header(NONCE);
    if (!TIMESTAMP_FORM.matcher(timestamp).matches() || !NONCE_FORM.matcher(nonce).matches()) {
      throw refuse(
          "The request is not signed, or its timestamp or nonce is malformed.",
          "Send %s (Unix seconds or milliseconds), %s (8 to 128 visible ASCII characters) and %s."
              .formatted(TIMESTAMP, NONCE, SIGNATURE));
    }
    long number = Long.parseLong(timestamp);
    Instant time =
        number < MILLISECONDS_FROM ? Instant.ofEpochSecond(number) : Instant.ofEpochMilli(number);
    if (Duration.between(time, now).abs().compareTo(WINDOW) > 0) {
      throw refuse(
          "The timestamp is more than %d s from the gateway's clock, which says %d."
              .formatted(WINDOW.toSeconds(), now.getEpochSecond()),
          "Sign each request as you send it, and check both clocks.");
    }
    return new Signature(
        time,
        nonce,
        String.join(
            "\n", request.method(), request.path(), timestamp, nonce, Sha256.hex(request.body())),
        request.header(SIGNATURE).toLowerCase(Locale.ROOT).replaceFirst("^sha256=", ""));
  }

  boolean isBy(String key) {
    return Secrets.areEqual(hex, Sha256.hmacHex(key, message));
  }

  static Refusal refuse(String why, String remedy) {
    return new Refusal(ErrorCode.UNAUTHORIZED, why, remedy);
  }
}
