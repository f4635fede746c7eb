package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "kill_process",
    summary = "End a process by its pid.",
    scope = Scope.PROCESS,
    effect = Effect.DESTROYS)
public record KillProcess(@Range(min = 1) int pid, @Default("false") boolean force)
    implements CommandTool {

  /** What was sent, and whether the process went within a short wait. */
  public record Result(int pid, String name, String signal, boolean exited) implements ToolResult {
    @Override
    public String render() {
      return "sent %s to %d (%s); %s"
          .formatted(signal, pid, name, exited ? "it exited" : "it is still running");
    }
  }
}
