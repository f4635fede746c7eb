package dev.fleetbridge.runtime.link;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import java.time.Duration;
import java.util.Set;

/** What the gateway and both devices of a copy agree on. */
public final class Pieces {
  /**
   * The content in one piece, which with its envelope fills four chunks. Its listing can be as
   * large.
   */
  public static final int DATA_BYTES = 4 * Frames.CHUNK_BYTES - 512;

  public static final int MAX_BYTES = 3 * DATA_BYTES;

  /** A piece is fetched only once all that are this far before it have been delivered. */
  public static final int WINDOW = 8;

  /** How long a gateway keeps trying to move one piece. */
  public static final Duration RESUME_LIMIT = Duration.ofMinutes(2);

  /** How long a device keeps a copy of which it hears nothing. */
  public static final Duration IDLE_LIMIT = RESUME_LIMIT.plusMinutes(1);

  public static final Problem CANCELLED =
      new Problem(
          ErrorCode.CANCELLED,
          "The copy was cancelled, and nothing arrived.",
          "Copy again if it is still wanted.");

  /** Failures that say nothing about the copy itself, and are waited out. */
  public static final Set<ErrorCode> PASSING =
      Set.of(
          ErrorCode.DEVICE_OFFLINE, ErrorCode.BUSY, ErrorCode.NOT_RUN, ErrorCode.STORE_UNAVAILABLE);

  private Pieces() {}
}
