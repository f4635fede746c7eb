package dev.fleetbridge.protocol.tools.documents;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "write_spreadsheet",
    summary = "Write cells of an .xlsx or .xlsm, creating the file or sheet. All else is kept.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record WriteSpreadsheet(
    @Role(Role.Kind.PATH) String path,
    @Doc("Cells: text, number, boolean, null to clear, or {\"formula\":\"SUM(A1:A9)\"}")
        @Range(min = 1, max = MAX_CELLS)
        List<ArrayNode> rows,
    @Role(Role.Kind.NAME) @Nullable String sheet,
    @Role(Role.Kind.NAME) @Default("A1") String startCell)
    implements DocumentTool.Changing {
  public static final int MAX_CELLS = 100_000;

  public WriteSpreadsheet {
    long cells = rows.stream().mapToLong(ArrayNode::size).sum();
    if (cells == 0 || cells > MAX_CELLS) {
      throw new IllegalArgumentException(
          "'rows' holds %d cells; one call writes 1 to %d.".formatted(cells, MAX_CELLS));
    }
  }

  /**
   * What was written.
   *
   * @param uncalculated formulas that the write affects and whose value is left to Excel
   */
  public record Result(
      String path,
      String sheet,
      String range,
      int cellsWritten,
      boolean created,
      boolean sheetCreated,
      int uncalculated,
      String changeId)
      implements ToolResult {
    @Override
    public String render() {
      String left =
          " " + Wording.count(uncalculated, "formula") + " will be calculated on opening.";
      return "%s %s: %s in %s of %ssheet '%s'.%s%s"
          .formatted(
              created ? "Created" : "Wrote",
              Wording.path(path),
              Wording.count(cellsWritten, "cell"),
              range,
              sheetCreated ? "the new " : "",
              sheet,
              uncalculated == 0 ? "" : left,
              Wording.change(changeId));
    }
  }
}
