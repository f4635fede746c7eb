package dev.fleetbridge.device.upstream.transport;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;

/** The two ways in which a server fails a request. */
public final class Troubles {
  private Troubles() {}

  /** The request did not run. */
  public static Problem unavailable(String server, String what) {
    return new Problem(
        ErrorCode.UPSTREAM_UNAVAILABLE,
        "The upstream server " + server + " " + what,
        remedyFor(server));
  }

  /** What to do about a server that is unavailable. */
  public static String remedyFor(String server) {
    return "Try again. If it lasts, the owner can run `fleetbridge upstream list` on the device, and correct mcpServers."
        + server
        + " in device.yaml.";
  }

  /** The request may have run. */
  public static Problem lost(String server, String what) {
    return new Problem(
        ErrorCode.OUTCOME_UNKNOWN,
        "The upstream server " + server + " " + what,
        "Check whether the call took effect before you repeat it. The next call starts the server again.");
  }
}
