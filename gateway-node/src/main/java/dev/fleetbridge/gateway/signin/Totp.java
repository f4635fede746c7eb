package dev.fleetbridge.gateway.signin;

import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.util.encoders.Base32;

/**
 * RFC 6238 codes as every authenticator app makes them: SHA-1, six digits, 30 seconds.
 *
 * @param secret in base 32
 */
public record Totp(String secret) {
  private static final int SECRET_BYTES = 20;
  private static final long STEP_SECONDS = 30;

  public Totp {
    if (!secret.matches("[A-Z2-7]{32}")) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "That is not an authenticator's key.",
          "Start the set-up again.");
    }
  }

  public static Totp create() {
    return new Totp(Base32.toBase32String(HexFormat.of().parseHex(Secrets.hex(SECRET_BYTES))));
  }

  /** What an authenticator app scans. */
  public String uri() {
    return "otpauth://totp/Fleetbridge:owner?secret=" + secret + "&issuer=Fleetbridge";
  }

  /** The time step of the code, if it is this one's or a neighbour's. Spaces are ignored. */
  OptionalLong stepOf(String code, Instant now) {
    String given = code.replaceAll("\\s", "");
    long step = now.getEpochSecond() / STEP_SECONDS;
    return LongStream.rangeClosed(step - 1, step + 1)
        .filter(near -> Secrets.areEqual(given, codeAt(Instant.ofEpochSecond(near * STEP_SECONDS))))
        .max();
  }

  public String codeAt(Instant time) {
    long step = time.getEpochSecond() / STEP_SECONDS;
    try {
      Mac mac = Mac.getInstance("HmacSHA1");
      mac.init(new SecretKeySpec(Base32.decode(secret), "HmacSHA1"));
      byte[] hash = mac.doFinal(ByteBuffer.allocate(Long.BYTES).putLong(step).array());
      int number = ByteBuffer.wrap(hash).getInt(hash[hash.length - 1] & 0xF) & Integer.MAX_VALUE;
      return String.format(Locale.ROOT, "%06d", number % 1_000_000);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has HMAC-SHA1", e);
    }
  }

  @Override
  public String toString() {
    return "authenticator key";
  }
}
