package dev.fleetbridge.device.upstream.transport;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Blanks a server's secrets in what it says of a failure. Pieces are blanked too, since a server
 * may print only the password of a URL, or a key with its line ends escaped.
 */
public final class Redactor {
  /** Imported variables are all stored as secrets, and blanking out "1" would garble a log. */
  private static final int SHORTEST_SECRET = 4;

  private static final int SHORTEST_PIECE = 8;

  private final List<String> secrets;

  public Redactor(Stream<String> secrets) {
    this.secrets = secrets.filter(secret -> secret.length() >= SHORTEST_SECRET).toList();
  }

  String redact(String text) {
    var hidden = new BitSet();
    for (String secret : secrets) {
      int width = Math.min(secret.length(), SHORTEST_PIECE);
      for (int at = 0; at + width <= text.length(); at++) {
        if (secret.contains(text.substring(at, at + width))) {
          hidden.set(at, at + width);
        }
      }
    }
    var shown = new StringBuilder();
    int from = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
      shown.append(text, from, at).append("[secret]");
      from = hidden.nextClearBit(at);
    }
    return shown.append(text, from, text.length()).toString();
  }
}
