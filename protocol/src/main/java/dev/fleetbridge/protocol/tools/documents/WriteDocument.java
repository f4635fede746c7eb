package dev.fleetbridge.protocol.tools.documents;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "write_document",
    summary = "Make a .docx or .pdf from Markdown.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record WriteDocument(
    @Role(Role.Kind.PATH) String path,
    String content,
    @Range(max = 1000) @Nullable String title,
    @Default("false") boolean overwrite)
    implements DocumentTool.Changing {

  /**
   * What was written.
   *
   * @param font those that a PDF embeds
   */
  public record Result(
      String path,
      String type,
      long bytesWritten,
      int blocks,
      boolean created,
      @Nullable String font,
      String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return "%s %s: %s, %s%s.%s"
          .formatted(
              created ? "Created" : "Replaced",
              Wording.path(path),
              Wording.count(blocks, "block"),
              Wording.count(bytesWritten, "byte"),
              font == null || font.isEmpty() ? "" : ", set in " + font,
              Wording.change(changeId));
    }
  }
}
