package dev.fleetbridge.gateway.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Random words for tokens, invites and ids. */
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int TOKEN_BYTES = 24;

  private Secrets() {}

  public static String hex(int bytes) {
    byte[] random = new byte[bytes];
    RANDOM.nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /** The prefix lets secret scanners, and people, tell what has leaked. */
  public static String token() {
    return "fbt_" + hex(TOKEN_BYTES);
  }

  /** The time that it takes does not tell where they differ. */
  public static boolean areEqual(String given, String secret) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
  }
}
