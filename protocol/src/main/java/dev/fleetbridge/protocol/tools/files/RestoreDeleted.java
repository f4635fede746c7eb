package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "restore_deleted",
    summary = "Put an item of the trash back.",
    scope = Scope.WRITE,
    effect = Effect.ADDS)
public record RestoreDeleted(@Role(Role.Kind.HANDLE) String trashId) implements FileTool.Changing {

  /** Where it is again. */
  public record Result(
      String path, String trashId, EntryType type, boolean restored, String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return "Restored " + Wording.path(path) + "." + Wording.change(changeId);
    }
  }
}
