package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "delete_file",
    summary = "Delete a file or folder, by default to the trash.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record DeleteFile(
    @Role(Role.Kind.PATH) String path,
    @Doc("Needed if a folder is not empty.") @Default("false") boolean recursive)
    implements FileTool.Changing {

  /** What was deleted. A permanent delete has neither id. */
  public record Result(
      String path,
      EntryType type,
      int entries,
      long bytes,
      String mode,
      boolean restorable,
      @Nullable String trashId,
      @Nullable String changeId)
      implements ToolResult {
    @Override
    public String render() {
      String what =
          "%s (%s, %s)"
              .formatted(
                  Wording.path(path),
                  Wording.count(entries, "entry"),
                  Wording.count(bytes, "byte"));
      return restorable
          ? "Moved " + what + " to the trash. trash_id=" + trashId + Wording.change(changeId)
          : "Deleted " + what + " permanently.";
    }
  }
}
