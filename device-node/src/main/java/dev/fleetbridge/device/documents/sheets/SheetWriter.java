package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.documents.formats.Format;
import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.parser.Answer;
import dev.fleetbridge.device.documents.parser.Task;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.documents.CellArea;
import dev.fleetbridge.protocol.tools.documents.WriteSpreadsheet;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.poi.ss.formula.eval.StringEval;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.jspecify.annotations.Nullable;

/** write_spreadsheet. It also brings up to date the stored results that depend on the new cells. */
public final class SheetWriter {
  private static final int DEFAULT_WIDTH = 9;
  private static final int WIDEST = 60;

  private final XlsxBook book;
  private final int sheet;
  private final NewCells added;
  private final Formulas formulas;
  private final Map<Integer, SheetRewrite> rewrites = new HashMap<>();

  private SheetWriter(XlsxBook book, int sheet, NewCells added) throws IOException {
    this.book = book;
    this.sheet = sheet;
    this.added = added;
    formulas = new Formulas(book);
  }

  /** With no source, it makes a workbook. */
  public static Answer write(WriteSpreadsheet call, @Nullable Source source, Task.Output output)
      throws IOException {
    NewCells added = NewCells.of(call);
    if (source == null) {
      Format.requireExtension(output.path(), "xlsx");
    }
    var book = new XlsxBook(source == null ? WorkbookParts.blank() : source.archive());
    String named = call.sheet();
    int sheet = named != null ? book.indexOf(named) : source == null ? -1 : book.firstVisible();
    boolean sheetCreated = sheet < 0;
    if (sheetCreated) {
      sheet = book.tabs().size();
      new WorkbookParts(book.archive())
          .addSheet(requireNonNullElse(named, "Sheet1"), widthsFor(added));
      book = new XlsxBook(book.archive().reopened());
    }
    var writer = new SheetWriter(book, sheet, added);
    int uncalculated = writer.apply();
    var result =
        new WriteSpreadsheet.Result(
            output.path(),
            book.tabs().get(sheet).name(),
            added.area().toString(),
            added.cells().size(),
            output.created(),
            sheetCreated,
            uncalculated,
            output.changeId());
    return new Answer(result, writer.save());
  }

  private byte[] save() throws IOException {
    byte[] bytes = book.archive().save();
    if (rewrites.values().stream().noneMatch(SheetRewrite::droppedSharedText)) {
      return bytes;
    }
    var saved = new XlsxBook(book.archive().savedAs(bytes));
    UnusedTexts.erase(saved);
    return saved.archive().save();
  }

  private static NavigableMap<Integer, Integer> widthsFor(NewCells added) {
    var widths = new TreeMap<Integer, Integer>();
    for (Cell cell : added.cells()) {
      int width = cell.value() == null ? 0 : NumberFormats.plain(cell.value()).length() + 2;
      if (width > DEFAULT_WIDTH) {
        widths.merge(cell.column(), Math.min(width, WIDEST), Math::max);
      }
    }
    return widths;
  }

  /** Returns how many formulas are left without a result. */
  private int apply() throws IOException {
    if (!book.tabs().get(sheet).hasCells()) {
      throw NewCells.refusal(
          added.cells().getFirst(), "is on a sheet that is a chart", "Name another sheet.");
    }
    requireHeadingsKept();
    added.cells().stream().filter(cell -> cell.formula() != null).forEach(this::requireReadable);
    added.cells().forEach(rewriteOf(sheet)::replace);
    int uncalculated = recalculate();
    rewrites.forEach((at, rewrite) -> book.archive().put(book.partOf(at), rewrite));
    return uncalculated;
  }

  private int recalculate() throws IOException {
    var sheets = new TreeSet<Integer>();
    for (int at = 0; at < book.tabs().size(); at++) {
      if ((at == sheet && added.cells().stream().anyMatch(cell -> cell.formula() != null))
          || book.hasFormulas(at)) {
        sheets.add(at);
      }
    }
    if (sheets.isEmpty()) {
      return 0;
    }
    new WorkbookParts(book.archive()).calculateOnOpening();
    added.cells().forEach(this::requireWholeArray);
    added.cells().forEach(book.grid(sheet)::put);
    Map<Integer, List<Cell>> all =
        sheets.stream().collect(Collectors.toMap(at -> at, at -> book.grid(at).formulas()));
    Map<Integer, List<Cell>> stale = Dependents.of(book, formulas, all, sheet, added.area());
    stale.forEach((at, cells) -> cells.forEach(cell -> book.grid(at).put(cell.withValue(null))));
    var calculator = new Calculator(book);
    int uncalculated = 0;
    for (var entry : stale.entrySet()) {
      for (Cell cell : entry.getValue()) {
        ValueEval value = calculator.valueOf(entry.getKey(), cell);
        rewriteOf(entry.getKey()).refresh(cell.withValue(value));
        uncalculated += value == null ? 1 : 0;
      }
    }
    return uncalculated;
  }

  private SheetRewrite rewriteOf(int at) {
    return rewrites.computeIfAbsent(at, _ -> new SheetRewrite(book, at));
  }

  /** Excel calls the whole file damaged if one formula in it is malformed. */
  private void requireReadable(Cell cell) {
    try {
      formulas.parse(sheet, cell);
    } catch (RuntimeException malformed) {
      throw NewCells.refusal(
          cell,
          "has a formula that cannot be read (" + malformed.getMessage() + ")",
          "Use English function names, and commas between arguments.");
    }
  }

  private void requireWholeArray(Cell cell) {
    Cell old = book.grid(sheet).get(cell.row(), cell.column());
    CellArea array = old == null ? null : old.array();
    if (array != null
        && !(added.area().holds(array.top(), array.left())
            && added.area().holds(array.bottom(), array.right()))) {
      throw NewCells.refusal(
          cell, "is part of the array formula in " + array, "Write all of " + array + " at once.");
    }
  }

  /** A table's definition repeats its headings, and formulas use them. */
  private void requireHeadingsKept() throws IOException {
    for (SheetTable table : SheetTable.on(book, sheet)) {
      for (Cell cell : added.cells()) {
        if (table.getHeaderRowCount() > 0
            && cell.row() == table.area().top()
            && table.area().holds(cell.row(), cell.column())) {
          String heading = table.headings().get(cell.column() - table.area().left());
          if (!(cell.value() instanceof StringEval text && text.getStringValue().equals(heading))) {
            throw NewCells.refusal(
                cell,
                "is the heading " + Names.quote(heading) + " of the table " + table.getName(),
                "Keep that text, or rename the column in Excel.");
          }
        }
      }
    }
  }
}
