package dev.fleetbridge.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/**
 * All that a new device needs, as one word: where to dial, the hash of the CA's key, and a secret
 * that is good once.
 */
public record Invite(String host, int port, String caPin, String secret) {
  public static final int SECRET_BYTES = 20;

  private static final String PREFIX = "fbi1_";
  private static final int PIN_BYTES = 32;
  private static final int CHECK_BYTES = 4;
  private static final int FIXED_BYTES = PIN_BYTES + SECRET_BYTES + Short.BYTES + CHECK_BYTES;

  public String encode() {
    byte[] address = host.getBytes(UTF_8);
    var bytes = ByteBuffer.allocate(FIXED_BYTES + address.length);
    bytes.put(HexFormat.of().parseHex(caPin + secret)).putShort((short) port).put(address);
    bytes.put(checksum(bytes.array()));
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
  }

  /** Ignores white space, which terminals and chat programs add to long words. */
  public static Invite decode(String word) {
    String compact = word.replaceAll("[\\s\\uFEFF]", "");
    if (!compact.startsWith(PREFIX)) {
      throw damaged();
    }
    byte[] all;
    try {
      all = Base64.getUrlDecoder().decode(compact.substring(PREFIX.length()));
    } catch (IllegalArgumentException notBase64) {
      throw damaged();
    }
    if (all.length <= FIXED_BYTES
        || !Arrays.equals(
            checksum(all), Arrays.copyOfRange(all, all.length - CHECK_BYTES, all.length))) {
      throw damaged();
    }
    int portAt = PIN_BYTES + SECRET_BYTES;
    return new Invite(
        new String(all, portAt + Short.BYTES, all.length - FIXED_BYTES, UTF_8),
        Short.toUnsignedInt(ByteBuffer.wrap(all).getShort(portAt)),
        HexFormat.of().formatHex(all, 0, PIN_BYTES),
        HexFormat.of().formatHex(all, PIN_BYTES, portAt));
  }

  @Override
  public String toString() {
    return "invite to " + host + ":" + port;
  }

  private static byte[] checksum(byte[] all) {
    MessageDigest digest = Sha256.newDigest();
    digest.update(all, 0, all.length - CHECK_BYTES);
    return Arrays.copyOf(digest.digest(), CHECK_BYTES);
  }

  private static Refusal damaged() {
    return new Refusal(
        ErrorCode.INVITE_INVALID,
        "This is not a whole invite.",
        "Copy the one word that `fleetbridge invite NAME` prints. It starts with " + PREFIX + ".");
  }
}
