package dev.fleetbridge.protocol.tools.commands;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "list_sessions",
    summary = "List your sessions.",
    scope = Scope.EXECUTE,
    effect = Effect.READS)
public record ListSessions() implements CommandTool {

  /** Oldest first. */
  public record Result(List<SessionStatus> sessions) implements ToolResult {
    @Override
    public String render() {
      return sessions.stream()
          .map(session -> "\n" + session.render() + ": " + Names.quote(session.command()))
          .collect(joining("", sessions.size() + " sessions", ""));
    }
  }
}
