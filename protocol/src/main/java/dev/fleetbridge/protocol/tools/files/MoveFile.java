package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "move_file",
    summary = "Move or rename a file or folder. Never overwrites.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record MoveFile(
    @Role(Role.Kind.PATH) String source, @Role(Role.Kind.PATH) String destination)
    implements FileTool.Changing {

  /** Both real paths. */
  public record Result(String source, String destination, String changeId) implements ToolResult {
    @Override
    public String render() {
      return "Moved %s to %s.%s"
          .formatted(Wording.path(source), Wording.path(destination), Wording.change(changeId));
    }
  }
}
