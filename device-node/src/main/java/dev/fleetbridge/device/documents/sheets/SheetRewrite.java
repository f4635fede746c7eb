package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.XmlReader;
import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.io.IOException;
import java.io.Writer;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.poi.ss.formula.eval.BoolEval;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.StringEval;
import org.apache.poi.ss.formula.eval.ValueEval;

/** Copies a sheet's XML a row at a time, and changes only the cells that it was given. */
final class SheetRewrite implements Archive.Part {
  /** A cell's new content, or just the new result of the formula that it keeps. */
  private record Change(Cell cell, boolean replaces) {}

  private final XlsxBook book;
  private final int sheet;
  private final NavigableMap<Integer, NavigableMap<Integer, Change>> changes = new TreeMap<>();

  /** Filled formulas whose first cell, the one that holds their text, was overwritten. */
  private final Set<String> orphaned = new HashSet<>();

  private List<Element> columns = List.of();
  private boolean droppedSharedText;

  SheetRewrite(XlsxBook book, int sheet) {
    this.book = book;
    this.sheet = sheet;
  }

  void replace(Cell cell) {
    rowOf(cell).put(cell.column(), new Change(cell, true));
  }

  void refresh(Cell cell) {
    rowOf(cell)
        .merge(
            cell.column(),
            new Change(cell, false),
            (earlier, _) -> new Change(cell, earlier.replaces));
  }

  /** Known once the sheet has been written. */
  boolean droppedSharedText() {
    return droppedSharedText;
  }

  @Override
  public void writeTo(Writer xml) throws IOException {
    XmlReader reader = book.archive().reader(book.partOf(sheet));
    Element root = reader.root();
    root.writeStart(xml);
    for (Element section = reader.nextChild(); section != null; section = reader.nextChild()) {
      if (section.is("sheetData")) {
        writeRows(reader, section, xml);
      } else {
        inspect(reader.complete(section));
        section.writeTo(xml);
      }
    }
    root.writeEnd(xml);
  }

  private NavigableMap<Integer, Change> rowOf(Cell cell) {
    return changes.computeIfAbsent(cell.row(), _ -> new TreeMap<>());
  }

  private void inspect(Element section) {
    switch (section.name()) {
      case "cols" -> columns = section.children();
      case "mergeCells" ->
          section
              .children()
              .forEach(merged -> requireVisible(CellArea.parse(merged.attribute("ref"))));
      case "dimension" -> {
        CellArea used = CellArea.parse(section.attribute("ref"));
        for (var row : changes.entrySet()) {
          used =
              used.with(row.getKey(), row.getValue().firstKey())
                  .with(row.getKey(), row.getValue().lastKey());
        }
        section.set("ref", used);
      }
      default -> {}
    }
  }

  private void requireVisible(CellArea merged) {
    for (var row : changes.subMap(merged.top(), true, merged.bottom(), true).values()) {
      for (Change change : row.subMap(merged.left(), true, merged.right(), true).values()) {
        Cell cell = change.cell;
        boolean shows =
            cell.formula() != null
                || (cell.value() != null && !NumberFormats.plain(cell.value()).isEmpty());
        if (change.replaces
            && shows
            && (cell.row() > merged.top() || cell.column() > merged.left())) {
          throw NewCells.refusal(
              cell,
              "is hidden within the merged cells " + merged,
              "Write to the first of them, and null to the rest.");
        }
      }
    }
  }

  private void writeRows(XmlReader reader, Element data, Writer xml) throws IOException {
    data.writeStart(xml);
    CellReader numbers = book.newReader();
    int next = 0;
    for (Element row = reader.nextChild(); row != null; row = reader.nextChild()) {
      int index = numbers.enter(row);
      if (index < next) {
        throw new IOException("its rows are out of order");
      }
      writeNewRows(next, index, data, xml);
      changed(reader.complete(row), index).writeTo(xml);
      next = index + 1;
    }
    writeNewRows(next, Integer.MAX_VALUE, data, xml);
    data.writeEnd(xml);
  }

  private void writeNewRows(int from, int before, Element data, Writer xml) throws IOException {
    for (int index : changes.subMap(from, before).keySet()) {
      changed(data.kin("row"), index).writeTo(xml);
    }
  }

  private Element changed(Element row, int index) {
    row.set("r", index + 1);
    if (!changes.containsKey(index) && orphaned.isEmpty()) {
      return row;
    }
    var cells = new TreeMap<Integer, Element>();
    int column = -1;
    for (Element cell : row.children("c")) {
      column = CellReader.columnOf(cell, column);
      cells.put(column, cell);
    }
    changes
        .getOrDefault(index, Collections.emptyNavigableMap())
        .forEach((at, change) -> apply(change, cells.computeIfAbsent(at, _ -> newCell(row, at))));
    cells.forEach((at, cell) -> adopt(cell.set("r", CellArea.cellName(index, at)), index, at));
    return row.unset("spans").withChildren(cells.values());
  }

  /** It looks as an empty cell there did, by its row's style or its column's. */
  private Element newCell(Element row, int column) {
    String style =
        row.flag("customFormat")
            ? row.attribute("s")
            : columns.stream()
                .filter(
                    span -> span.number("min", 0) <= column + 1 && column < span.number("max", 0))
                .map(span -> span.attribute("style"))
                .findFirst()
                .orElse("");
    return style.isEmpty() ? row.kin("c") : row.kin("c").set("s", style);
  }

  private void apply(Change change, Element cell) {
    Element formula = cell.child("f");
    if (change.replaces) {
      if (formula.attribute("t").equals("shared") && !formula.text().isEmpty()) {
        orphaned.add(formula.attribute("si"));
      }
      String text = change.cell.formula();
      formula = text == null ? Element.NONE : cell.kin("f").withText(text);
      cell.unset("cm");
    }
    droppedSharedText |= cell.attribute("t").equals("s");
    cell.unset("t").unset("vm").withChildren(formula.exists() ? List.of(formula) : List.of());
    switch (change.cell.value()) {
      case null -> {}
      case StringEval text -> {
        String stored = Strings.encoded(text.getStringValue());
        if (formula.exists()) {
          cell.set("t", "str").add(cell.kin("v").withText(stored));
        } else {
          cell.set("t", "inlineStr")
              .add(cell.kin("is").add(cell.kin("t").set("xml:space", "preserve").withText(stored)));
        }
      }
      case BoolEval truth ->
          cell.set("t", "b").add(cell.kin("v").withText(truth.getBooleanValue() ? "1" : "0"));
      case NumberEval number ->
          cell.add(
              cell.kin("v").withText(("" + number.getNumberValue()).replaceFirst("\\.0$", "")));
      case ValueEval error ->
          cell.set("t", "e").add(cell.kin("v").withText(NumberFormats.plain(error)));
    }
  }

  /** Gives a filled formula its own text, if the cell that held it was overwritten. */
  private void adopt(Element cell, int row, int column) {
    Element formula = cell.child("f");
    if (formula.attribute("t").equals("shared") && orphaned.contains(formula.attribute("si"))) {
      String text = requireNonNull(requireNonNull(book.grid(sheet).get(row, column)).formula());
      formula.unset("t").unset("si").unset("ref").withText(text);
    }
  }
}
