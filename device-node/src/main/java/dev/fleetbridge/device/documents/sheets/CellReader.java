package dev.fleetbridge.device.documents.sheets;

import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.XmlReader;
import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.poi.ss.formula.eval.BoolEval;
import org.apache.poi.ss.formula.eval.ErrorEval;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.StringEval;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.usermodel.FormulaError;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of one sheet into cells. It must see them in order, since each builds on the last.
 */
final class CellReader {
  /** The first cell of a formula that was filled down or across. The others store only its id. */
  private record Origin(String formula, int row, int column) {}

  private final Strings strings;
  private final boolean from1904;
  private final Map<String, Origin> origins = new HashMap<>();

  /** The array formulas that reach this row. Only the first cell of each stores its text. */
  private final Map<CellArea, String> arrays = new HashMap<>();

  private int row = -1;

  CellReader(Strings strings, boolean from1904) {
    this.strings = strings;
    this.from1904 = from1904;
  }

  /** Moves on to this row, and returns its index. Some programs leave the numbers out. */
  int enter(Element open) {
    row = open.number("r", row + 2) - 1;
    arrays.keySet().removeIf(array -> array.bottom() < row);
    return row;
  }

  /** Passes over the row that was entered, far faster than reading it. */
  void skip(XmlReader reader) throws IOException {
    reader.skipAllBut(
        "f",
        (formula, cell) -> {
          String name = cell.isEmpty() ? formula.attribute("ref") : cell;
          remember(formula, CellArea.columnOf(name));
        });
  }

  List<Cell> cellsOf(Element whole) throws IOException {
    var cells = new ArrayList<Cell>(whole.children().size());
    int column = -1;
    for (Element element : whole.children()) {
      column = columnOf(element, column);
      Cell cell = cellOf(element, column);
      if (!cell.isEmpty()) {
        cells.add(cell);
      }
    }
    return cells;
  }

  static int columnOf(Element cell, int previous) {
    String name = cell.attribute("r");
    return name.isEmpty() ? previous + 1 : CellArea.columnOf(name);
  }

  private Cell cellOf(Element cell, int column) throws IOException {
    Element formula = cell.child("f");
    String text = formulaOf(formula, column);
    for (var array : arrays.entrySet()) {
      if (array.getKey().holds(row, column)) {
        return new Cell(
            row, column, valueOf(cell), array.getValue(), array.getKey(), cell.number("s", 0));
      }
    }
    return new Cell(row, column, valueOf(cell), text, null, cell.number("s", 0));
  }

  private @Nullable String formulaOf(Element formula, int column) {
    if (!formula.text().isEmpty()) {
      remember(formula, column);
      return formula.text();
    }
    Origin origin = formula.exists() ? origins.get(formula.attribute("si")) : null;
    return origin == null
        ? null
        : FormulaText.moved(origin.formula, row - origin.row, column - origin.column);
  }

  private void remember(Element formula, int column) {
    if (formula.attribute("t").equals("shared") && !formula.text().isEmpty()) {
      origins.put(formula.attribute("si"), new Origin(formula.text(), row, column));
    } else if (formula.attribute("t").equals("array")) {
      arrays.put(CellArea.parse(formula.attribute("ref")), formula.text());
    }
  }

  private @Nullable ValueEval valueOf(Element cell) throws IOException {
    String type = cell.attribute("t");
    String text = cell.child("v").text();
    if (cell.child("is").exists()) {
      return new StringEval(Strings.textOf(cell.child("is")));
    }
    if (type.equals("str") || type.equals("inlineStr")) {
      return cell.child("v").exists() ? new StringEval(Strings.decoded(text)) : null;
    }
    if (text.isBlank()) {
      return null;
    }
    return switch (type) {
      case "s" -> strings.get(Integer.parseInt(text.strip()));
      case "b" -> BoolEval.valueOf(text.equals("1") || text.equals("true"));
      case "e" -> errorOf(text);
      case "d" -> new NumberEval(serialOf(text.replace("Z", "")));
      default -> new NumberEval(Double.parseDouble(text));
    };
  }

  /** Newer errors, such as #SPILL!, have no code. */
  private static ValueEval errorOf(String text) {
    return Stream.of(FormulaError.values())
        .filter(error -> error.getLongCode() >= 0 && error.getString().equals(text))
        .<ValueEval>map(error -> ErrorEval.valueOf(error.getLongCode()))
        .findFirst()
        .orElse(new StringEval(text));
  }

  private double serialOf(String iso) {
    if (iso.contains("-")) {
      return DateUtil.getExcelDate(
          LocalDateTime.parse(iso.contains("T") ? iso : iso + "T00:00"), from1904);
    }
    return LocalTime.parse(iso).toNanoOfDay() / (double) Duration.ofDays(1).toNanos();
  }
}
