package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A note, or a decision with its reason as the body. */
public record Note(String title, String body, Instant createdAt) {
  /** The two logs of a workspace. */
  public enum Kind {
    NOTE,
    DECISION
  }

  /** The answer to adding one. */
  public record Added(Kind kind, long number) implements ToolResult {
    @Override
    public String render() {
      return "Saved " + Names.of(kind) + " " + number + ".";
    }
  }

  public String render() {
    return createdAt.truncatedTo(ChronoUnit.SECONDS) + " " + title + "\n" + body;
  }
}
