package dev.fleetbridge.protocol.mcp;

import java.util.List;

/** The severities of MCP log messages. */
public final class LogLevels {
  public static final List<String> ALL =
      List.of("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency");

  private LogLevels() {}

  /** Whether a client that asked for one level gets a message of another. */
  public static boolean admits(String asked, String level) {
    return ALL.contains(asked) && ALL.indexOf(asked) <= ALL.indexOf(level);
  }
}
