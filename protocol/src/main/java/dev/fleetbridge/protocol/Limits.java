package dev.fleetbridge.protocol;

/** Bounds that clients, gateways and devices all rely on. */
public final class Limits {
  /** The largest MCP request. A link message may be this plus its envelope. */
  public static final int MESSAGE_BYTES = 16 * 1024 * 1024;

  /** What a tool aims to keep its reply within. It pages whatever does not fit. */
  public static final int REPLY_CHARS = 30_000;

  private Limits() {}
}
