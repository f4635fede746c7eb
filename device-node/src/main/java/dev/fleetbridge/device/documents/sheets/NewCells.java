package dev.fleetbridge.device.documents.sheets;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.documents.CellArea;
import dev.fleetbridge.protocol.tools.documents.WriteSpreadsheet;
import java.util.ArrayList;
import java.util.List;
import org.apache.poi.ss.formula.eval.BoolEval;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.StringEval;

/** The rows of a write_spreadsheet call, checked and placed. */
record NewCells(List<Cell> cells, CellArea area) {
  private static final int MAX_TEXT_CHARS = 32_767;
  private static final int MAX_FORMULA_CHARS = 8192;

  /** Excel keeps this many digits, and would silently change a longer card or order number. */
  private static final int DIGITS = 15;

  static NewCells of(WriteSpreadsheet call) {
    CellArea start = CellArea.parse(call.startCell());
    var area = new CellArea(start.top(), start.left(), start.top(), start.left());
    var cells = new ArrayList<Cell>();
    for (int down = 0; down < call.rows().size(); down++) {
      JsonNode row = call.rows().get(down);
      for (int across = 0; across < row.size(); across++) {
        var place = new Cell(start.top() + down, start.left() + across, null, null, null, 0);
        if (!CellArea.SHEET.holds(place.row(), place.column())) {
          throw refusal(
              place, "lies past the edge of a sheet", "Stay within " + CellArea.SHEET + ".");
        }
        cells.add(filled(place, row.get(across)));
        area = area.with(place.row(), place.column());
      }
    }
    return new NewCells(cells, area);
  }

  static Refusal refusal(Cell cell, String fault, String remedy) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        cell.name() + " " + fault + ", so nothing was written.",
        remedy);
  }

  private static Cell filled(Cell place, JsonNode given) {
    if (given.isNull()) {
      return place;
    }
    if (given.isBoolean()) {
      return place.withValue(BoolEval.valueOf(given.booleanValue()));
    }
    if (given.isNumber()) {
      boolean tooLong =
          given.isIntegralNumber()
              && given.decimalValue().stripTrailingZeros().precision() > DIGITS;
      if (tooLong || !Double.isFinite(given.doubleValue())) {
        throw refusal(
            place,
            "has more digits than the " + DIGITS + " that Excel keeps",
            "Pass it as a string.");
      }
      return place.withValue(new NumberEval(given.doubleValue()));
    }
    if (given.isTextual()) {
      return place.withValue(new StringEval(within(MAX_TEXT_CHARS, given.textValue(), place)));
    }
    if (given.size() != 1 || !given.path("formula").isTextual()) {
      throw refusal(
          place,
          "is given something that no cell can hold",
          "Pass text, a number, a boolean, null or {\"formula\": \"SUM(A1:A9)\"}.");
    }
    String formula =
        FormulaText.stored(within(MAX_FORMULA_CHARS, given.path("formula").textValue(), place));
    return new Cell(place.row(), place.column(), null, formula, null, 0);
  }

  private static String within(int limit, String text, Cell place) {
    if (text.length() > limit) {
      throw refusal(
          place, "is longer than Excel's " + limit + " characters", "Split it over several cells.");
    }
    return text;
  }
}
