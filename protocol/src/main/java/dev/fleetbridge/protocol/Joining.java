package dev.fleetbridge.protocol;

import dev.fleetbridge.protocol.shape.Range;

/** What a machine with no invite and a gateway say to each other, as JSON over HTTPS. */
public final class Joining {
  public static final String ASK_PATH = "/join";
  public static final String POLL_PATH = "/join/poll";

  /** Where the owner enters the code. */
  public static final String CONFIRM_PATH = "/dashboard#/join";

  private static final int FINGERPRINT_DIGITS = 32;

  private Joining() {}

  /** The machine's new key, and its own word on what it is. */
  public record Ask(
      String keyPin, @Range(max = 253) String hostname, @Range(max = 100) String platform) {
    public Ask {
      if (!keyPin.matches("[0-9a-f]{64}")) {
        throw new IllegalArgumentException("'key_pin' must be a SHA-256 in hexadecimal.");
      }
    }
  }

  /** The invite works once the owner has confirmed the code, and only for that key. */
  public record Ticket(String code, String invite, long seconds) {}

  public record Poll(String secret, String keyPin) {}

  public record Answer(State state) {}

  public enum State {
    WAITING,
    CONFIRMED,
    REJECTED
  }

  /** The first 128 bits of a key's pin, grouped for a person to compare. */
  public static String fingerprint(String pin) {
    return pin.substring(0, FINGERPRINT_DIGITS).replaceAll("(....)(?=.)", "$1 ");
  }
}
