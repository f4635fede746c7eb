package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Limits;

/** The estimate behind {@code token_budget}. */
public final class Tokens {
  /** Names and paths take more tokens than prose does. */
  private static final int CHARS_EACH = 3;

  private static final int HEADING_CHARS = 150;

  static final int MOST = Limits.REPLY_CHARS / CHARS_EACH;

  private Tokens() {}

  /** How many characters the rows of a reply may take. */
  public static int room(int budget, String headingPath) {
    return budget * CHARS_EACH - HEADING_CHARS - headingPath.length();
  }
}
