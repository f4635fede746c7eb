package dev.fleetbridge.device.documents.sheets;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workbook in either format, as far as reading needs it. */
interface Book {
  /** A sheet's tab. One that shows only a chart has no cells. */
  record Tab(String name, boolean hidden, boolean hasCells) {}

  /** Takes the cells of a row that has some, and says whether to go on. */
  interface Rows {
    boolean take(List<Cell> cells) throws IOException;
  }

  List<Tab> tabs();

  void scan(int sheet, int firstRow, Rows rows) throws IOException;

  /** What the cell shows, or null if it is a formula that cannot be calculated here. */
  @Nullable String shown(int sheet, Cell cell) throws IOException;

  /** The index of the sheet with this name in any case, or -1. */
  default int indexOf(String name) {
    return IntStream.range(0, tabs().size())
        .filter(i -> tabs().get(i).name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  /** The sheet that is meant when none is named. */
  default int firstVisible() {
    return IntStream.range(0, tabs().size())
        .filter(i -> !tabs().get(i).hidden() && tabs().get(i).hasCells())
        .findFirst()
        .orElse(0);
  }
}
