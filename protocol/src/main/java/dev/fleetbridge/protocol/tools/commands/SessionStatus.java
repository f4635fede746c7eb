package dev.fleetbridge.protocol.tools.commands;

import org.jspecify.annotations.Nullable;

/** Where a session stands. */
public record SessionStatus(
    String sessionId,
    String command,
    String cwd,
    long pid,
    boolean running,
    @Nullable Integer exitCode,
    boolean timedOut,
    double runtimeSeconds,
    int lifetimeSeconds,
    long unreadBytes) {

  String render() {
    String state = running ? "running" : timedOut ? "timed out" : "exit " + exitCode;
    return "session_id="
        + sessionId
        + " pid "
        + pid
        + ", "
        + state
        + " after "
        + runtimeSeconds
        + " s"
        + (unreadBytes > 0 ? ", " + unreadBytes + " bytes unread" : "");
  }
}
