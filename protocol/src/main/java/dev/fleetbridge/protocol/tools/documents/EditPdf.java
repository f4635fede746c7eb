package dev.fleetbridge.protocol.tools.documents;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "edit_pdf",
    summary = "Delete, rotate or insert PDF pages. Numbers, like 1-3,7, are those before the edit.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record EditPdf(
    @Role(Role.Kind.PATH) String path,
    @Role(Role.Kind.NAME) @Range(max = 10_000) @Nullable String deletePages,
    @Role(Role.Kind.NAME) @Range(max = 10_000) @Nullable String rotatePages,
    @Default("90") int rotateDegrees,
    @Role(Role.Kind.PATH) @Nullable String insertPdf,
    @Doc("Before this page. Default: at the end.") @Range(min = 1) @Nullable Integer insertAt,
    @Role(Role.Kind.PATH) @Nullable String outputPath,
    @Default("false") boolean overwrite)
    implements DocumentTool.Changing {

  public EditPdf {
    if (deletePages == null && rotatePages == null && insertPdf == null) {
      throw new IllegalArgumentException("Give delete_pages, rotate_pages or insert_pdf.");
    }
    if (rotateDegrees % 90 != 0) {
      throw new IllegalArgumentException("'rotate_degrees' must be a multiple of 90.");
    }
    if (insertAt != null && insertPdf == null) {
      throw new IllegalArgumentException("'insert_at' needs insert_pdf.");
    }
  }

  /** What was done, in numbers of pages. */
  public record Result(
      String path,
      String source,
      int pagesBefore,
      int pagesAfter,
      int deleted,
      int rotated,
      int inserted,
      boolean created,
      String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return "%s %s: %s, from %d (%d deleted, %d rotated, %d inserted).%s"
          .formatted(
              created ? "Created" : "Edited",
              Wording.path(path),
              Wording.count(pagesAfter, "page"),
              pagesBefore,
              deleted,
              rotated,
              inserted,
              Wording.change(changeId));
    }
  }
}
