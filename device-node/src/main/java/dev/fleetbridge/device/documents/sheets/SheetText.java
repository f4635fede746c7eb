package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.formats.Format;
import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.paging.Finder;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.documents.CellArea;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.jspecify.annotations.Nullable;

/** read_document for a workbook: a range of one sheet, or a search of all. */
public final class SheetText {
  private static final int NAMED_CELLS = 10;

  private final ReadDocument call;
  private final Book book;
  private final List<String> uncalculated = new ArrayList<>();

  private SheetText(ReadDocument call, Book book) {
    this.call = call;
    this.book = book;
  }

  public static Reading read(ReadDocument call, Source source, Format format) throws IOException {
    Book book = format == Format.XLS ? new XlsBook(source) : new XlsxBook(source.archive());
    String range = requireNonNullElse(call.cellRange(), CellArea.SHEET.toString());
    int mark = range.lastIndexOf('!');
    String named =
        mark < 0
            ? call.sheet()
            : range.substring(0, mark).replaceAll("^'|'$", "").replace("''", "'");
    CellArea area = CellArea.parse(range.substring(mark + 1));
    var text = new SheetText(call, book);
    int sheet = named == null ? book.firstVisible() : text.indexOf(named);
    return call.find() == null
        ? text.cells(source.path(), Names.of(format), sheet, area)
        : text.find(source.path(), Names.of(format), named == null ? null : sheet, area);
  }

  private int indexOf(String name) {
    int index = book.indexOf(name);
    for (int i = 0; index < 0 && i < book.tabs().size(); i++) {
      index = book.tabs().get(i).name().strip().equalsIgnoreCase(name.strip()) ? i : -1;
    }
    if (index < 0) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "There is no sheet " + Names.quote(name) + ".",
          "The sheets are " + Json.tree(names()) + ".");
    }
    return index;
  }

  private List<String> names() {
    return book.tabs().stream().map(Book.Tab::name).toList();
  }

  private Reading cells(String path, String type, int sheet, CellArea area) throws IOException {
    var excerpt = new Excerpt(area, call.room());
    book.scan(
        sheet,
        area.top(),
        cells -> {
          int row = cells.getFirst().row();
          var texts = new TreeMap<Integer, String>();
          for (Cell cell : cells) {
            String text = area.holds(row, cell.column()) ? textOf(sheet, cell) : "";
            if (!text.isEmpty()) {
              texts.put(cell.column(), text);
            }
          }
          return (texts.isEmpty() || excerpt.add(row, texts)) && row < area.bottom();
        });
    Book.Tab tab = book.tabs().get(sheet);
    List<String> notes = notes();
    Stream.ofNullable(excerpt.note()).forEach(notes::add);
    if (tab.hidden() || !tab.hasCells()) {
      notes.add(tab.hidden() ? "This sheet is hidden." : "This sheet is a chart.");
    }
    CellArea rest = excerpt.rest();
    var next = rest == null ? null : new Reading.Next(null, rest.toString(), null);
    return new Reading.Cells(
        path,
        type,
        names(),
        tab.name(),
        excerpt.range(),
        call.formulas(),
        excerpt.rows(),
        notes,
        next != null || excerpt.note() != null,
        next);
  }

  private Reading find(String path, String type, @Nullable Integer only, CellArea area)
      throws IOException {
    var finder = new Finder(call);
    List<Integer> sheets =
        only != null ? List.of(only) : IntStream.range(0, book.tabs().size()).boxed().toList();
    for (int i = 0; i < sheets.size() && !finder.isFull(); i++) {
      int sheet = sheets.get(i);
      book.scan(
          sheet,
          area.top(),
          cells -> {
            for (Cell cell : cells) {
              if (area.holds(cell.row(), cell.column()) && !finder.isFull()) {
                search(finder, sheet, cell);
              }
            }
            return !finder.isFull() && cells.getFirst().row() < area.bottom();
          });
    }
    return finder.result(path, type, notes());
  }

  /** A number is found both as it is shown and as it is typed. */
  private void search(Finder finder, int sheet, Cell cell) throws IOException {
    String text = textOf(sheet, cell);
    if (finder.occursIn(text)
        || (cell.value() instanceof NumberEval number && finder.is(number.getStringValue()))) {
      finder.add(
          new Reading.Match(
              null, null, null, null, book.tabs().get(sheet).name(), cell.name(), text));
    }
  }

  private String textOf(int sheet, Cell cell) throws IOException {
    if (call.formulas() && cell.formula() != null) {
      return "=" + cell.formula();
    }
    String shown = book.shown(sheet, cell);
    if (shown == null) {
      uncalculated.add(cell.name());
    }
    return shown == null ? "=" + cell.formula() : shown;
  }

  private List<String> notes() {
    var notes = new ArrayList<String>();
    if (!uncalculated.isEmpty()) {
      notes.add(
          "Shown as formulas, since no value is stored and only Excel can calculate them: "
              + uncalculated.stream().limit(NAMED_CELLS).collect(joining(", "))
              + (uncalculated.size() > NAMED_CELLS ? " and more." : "."));
    }
    return notes;
  }
}
