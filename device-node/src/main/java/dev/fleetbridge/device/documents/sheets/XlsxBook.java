package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Relationships;
import dev.fleetbridge.device.documents.office.XmlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.jspecify.annotations.Nullable;

/** An .xlsx workbook. Sheets are streamed, and only loaded whole for a formula's sake. */
final class XlsxBook implements Book {
  private final Archive archive;
  private final String main;
  private final Element root;
  private final Relationships links;
  private final Strings strings;
  private final List<Tab> tabs = new ArrayList<>();
  private final List<String> parts = new ArrayList<>();
  private final Map<Integer, Grid> grids = new HashMap<>();
  private final Map<Integer, String> formatCodes = new HashMap<>();
  private final List<Element> styles;
  private final NumberFormats formats;
  private final boolean from1904;
  private @Nullable Calculator calculator;

  XlsxBook(Archive archive) throws IOException {
    this.archive = archive;
    main = requireNonNull(archive.mainPart());
    root = archive.read(main);
    links = Relationships.of(archive, main);
    strings = new Strings(archive, textsPart());
    from1904 = root.child("workbookPr").flag("date1904");
    formats = new NumberFormats(from1904);
    Set<String> worksheets = Set.copyOf(links.all("worksheet"));
    for (Element sheet : root.child("sheets").children("sheet")) {
      String part = links.part(sheet.relationshipId());
      boolean hidden = sheet.attribute("state").endsWith("idden");
      tabs.add(
          new Tab(Strings.decoded(sheet.attribute("name")), hidden, worksheets.contains(part)));
      parts.add(part);
    }
    Element styleSheet = archive.readIfPresent(links.first("styles"));
    styles = styleSheet.child("cellXfs").children("xf");
    for (Element format : styleSheet.child("numFmts").children("numFmt")) {
      formatCodes.put(format.number("numFmtId", 0), format.attribute("formatCode"));
    }
  }

  @Override
  public List<Tab> tabs() {
    return tabs;
  }

  @Override
  public void scan(int sheet, int firstRow, Rows rows) throws IOException {
    scan(sheet, firstRow, rows, new BitSet());
  }

  @Override
  public @Nullable String shown(int sheet, Cell cell) throws IOException {
    ValueEval value = cell.value();
    if (value == null) {
      if (calculator == null) {
        calculator = new Calculator(this);
      }
      value = calculator.valueOf(sheet, cell);
    }
    int id = cell.style() < styles.size() ? styles.get(cell.style()).number("numFmtId", 0) : 0;
    return value == null ? null : formats.shown(value, id, formatCodes.get(id));
  }

  Grid grid(int sheet) {
    return grids.computeIfAbsent(
        sheet,
        _ -> {
          var grid = new Grid();
          try {
            scan(sheet, 0, grid::add, grid.hiddenRows());
          } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
          }

          return grid;
        });
  }

  /** Whether a sheet has a formula, found without holding its cells. */
  boolean hasFormulas(int sheet) throws IOException {
    var found = new AtomicBoolean();
    if (tabs.get(sheet).hasCells()) {
      XmlReader reader = archive.reader(partOf(sheet));
      reader.root();
      reader.skipAllBut("f", (_, _) -> found.set(true));
    }
    return found.get();
  }

  CellReader newReader() {
    return new CellReader(strings, from1904);
  }

  Archive archive() {
    return archive;
  }

  String partOf(int sheet) {
    return parts.get(sheet);
  }

  @Nullable String textsPart() {
    return links.first("sharedStrings");
  }

  boolean countsFrom1904() {
    return from1904;
  }

  List<Element> definedNames() {
    return root.child("definedNames").children("definedName");
  }

  private void scan(int sheet, int firstRow, Rows rows, BitSet hidden) throws IOException {
    if (!tabs.get(sheet).hasCells()) {
      return;
    }
    XmlReader reader = archive.reader(partOf(sheet));
    reader.root();
    Element section = reader.nextChild();
    for (; section != null && !section.is("sheetData"); section = reader.nextChild()) {
      reader.skip();
    }
    CellReader cells = newReader();
    for (Element row = section == null ? null : reader.nextChild();
        row != null;
        row = reader.nextChild()) {
      int index = cells.enter(row);
      if (index < firstRow) {
        cells.skip(reader);
        continue;
      }
      hidden.set(index, row.flag("hidden"));
      List<Cell> found = cells.cellsOf(reader.complete(row));
      found.replaceAll(this::withoutPlaceholder);
      if (!found.isEmpty() && !rows.take(found)) {
        return;
      }
    }
  }

  private Cell withoutPlaceholder(Cell cell) {
    return cell.formula() != null
            && cell.value() instanceof NumberEval number
            && number.getNumberValue() == 0
            && WorkbookParts.hasPlaceholders(root)
        ? cell.withValue(null)
        : cell;
  }
}
