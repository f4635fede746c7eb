package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "write_file",
    summary =
        "Create a text file. One with content needs mode rewrite or append, and keeps its"
            + " encoding and line endings unless they are given.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record WriteFile(
    @Role(Role.Kind.PATH) String path,
    String content,
    @Default("create") Mode mode,
    @Role(Role.Kind.NAME) @Nullable String encoding,
    @Nullable LineEndings lineEndings)
    implements FileTool.Changing {

  /** What happens to content that is there already. */
  public enum Mode {
    CREATE,
    REWRITE,
    APPEND
  }

  /** The line endings that can be asked for. */
  public enum LineEndings {
    LF,
    CRLF
  }

  /** What was written. */
  public record Result(
      String path, Mode mode, long bytesWritten, boolean created, String encoding, String changeId)
      implements ToolResult {
    @Override
    public String render() {
      String verb = mode == Mode.APPEND ? "Appended to " : "Rewrote ";
      return (created ? "Created " : verb)
          + Wording.path(path)
          + ": "
          + Wording.count(bytesWritten, "byte")
          + ", "
          + encoding
          + "."
          + Wording.change(changeId);
    }
  }
}
