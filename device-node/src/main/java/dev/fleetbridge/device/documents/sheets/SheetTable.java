package dev.fleetbridge.device.documents.sheets;

import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Relationships;
import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.poi.ss.usermodel.Table;
import org.apache.poi.ss.usermodel.TableStyleInfo;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/** A range that was formatted as a table, which formulas can name: {@code Sales[Amount]}. */
record SheetTable(String sheet, Element definition, CellArea area) implements Table {
  static List<SheetTable> on(XlsxBook book, int sheet) throws IOException {
    var tables = new ArrayList<SheetTable>();
    for (String part : Relationships.of(book.archive(), book.partOf(sheet)).all("table")) {
      Element table = book.archive().read(part);
      tables.add(
          new SheetTable(
              book.tabs().get(sheet).name(), table, CellArea.parse(table.attribute("ref"))));
    }
    return tables;
  }

  List<String> headings() {
    return definition.child("tableColumns").children("tableColumn").stream()
        .map(column -> Strings.decoded(column.attribute("name")))
        .toList();
  }

  @Override
  public int findColumnIndex(String name) {
    List<String> headings = headings();
    String plain = name.replaceAll("'(.)", "$1");
    return IntStream.range(0, headings.size())
        .filter(i -> headings.get(i).equalsIgnoreCase(plain))
        .findFirst()
        .orElse(-1);
  }

  @Override
  public int getStartColIndex() {
    return area.left();
  }

  @Override
  public int getStartRowIndex() {
    return area.top();
  }

  @Override
  public int getEndColIndex() {
    return area.right();
  }

  @Override
  public int getEndRowIndex() {
    return area.bottom();
  }

  @Override
  public String getName() {
    return definition.attribute("displayName");
  }

  @Override
  public String getSheetName() {
    return sheet;
  }

  @Override
  public boolean isHasTotalsRow() {
    return getTotalsRowCount() > 0;
  }

  @Override
  public int getTotalsRowCount() {
    return definition.number("totalsRowCount", 0);
  }

  @Override
  public int getHeaderRowCount() {
    return definition.number("headerRowCount", 1);
  }

  @Override
  public boolean contains(CellReference cell) {
    return area.holds(cell.getRow(), cell.getCol());
  }

  @Override
  public @Nullable String getStyleName() {
    return null;
  }

  @Override
  public @Nullable TableStyleInfo getStyle() {
    return null;
  }
}
