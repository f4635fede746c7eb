package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "undo_change",
    summary = "Undo a change by a file tool. To redo, undo the undo by its id.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record UndoChange(
    @Doc("Default: your latest not yet undone.") @Role(Role.Kind.HANDLE) @Nullable String changeId)
    implements FileTool.Changing {

  /**
   * What was reversed.
   *
   * @param changeId the id of this undo, which is a change too
   */
  public record Result(String undone, String tool, List<String> paths, String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return Wording.table(
          "Undid " + undone + " (" + tool + ")." + Wording.change(changeId),
          paths.stream().map(Wording::path).toList());
    }
  }
}
