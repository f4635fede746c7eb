package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "create_directory",
    summary = "Create a folder and its missing parents.",
    scope = Scope.WRITE,
    effect = Effect.ADDS)
public record CreateDirectory(@Role(Role.Kind.PATH) String path) implements FileTool.Changing {

  /** A folder that was there already is no change. */
  public record Result(String path, boolean created, @Nullable String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return created
          ? "Created " + Wording.path(path) + "." + Wording.change(changeId)
          : Wording.path(path) + " exists already.";
    }
  }
}
