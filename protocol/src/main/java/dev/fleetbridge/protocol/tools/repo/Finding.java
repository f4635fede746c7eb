package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Wording;

/**
 * A line that deserves a look.
 *
 * @param text the line, with secrets masked
 */
public record Finding(Priority priority, String rule, String path, int line, String text) {
  /** P1 should stop a commit, P2 wants a second look, and P3 is a reminder. */
  public enum Priority {
    P1,
    P2,
    P3
  }

  public String render() {
    return "%s %s %s:%d: %s".formatted(priority, rule, Wording.path(path), line, text);
  }
}
