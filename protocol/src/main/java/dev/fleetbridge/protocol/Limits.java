package dev.fleetbridge.protocol;

import java.util.stream.IntStream;

/** Bounds that clients, gateways and devices all rely on. */
public final class Limits {
  /** The largest MCP request. A link message may be this plus its envelope. */
  public static final int MESSAGE_BYTES = 16 * 1024 * 1024;

  /** What a tool aims to keep its reply within. It pages whatever does not fit. */
  public static final int REPLY_CHARS = 30_000;

  /** All that one device offers, with the lists of its upstream servers. */
  public static final int OFFER_BYTES = 4 * 1024 * 1024;

  private Limits() {}

  /** The longest that any of several texts may be for all to fit, if short ones are left whole. */
  public static int fairShare(int room, IntStream lengths) {
    int[] sorted = lengths.sorted().toArray();
    int left = room;
    for (int i = 0; i < sorted.length; i++) {
      int share = left / (sorted.length - i);
      if (sorted[i] > share) {
        return share;
      }
      left -= sorted[i];
    }
    return room;
  }
}
