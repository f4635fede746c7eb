package dev.fleetbridge.device.documents.sheets;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All the cells of one sheet, in memory. */
final class Grid {
  private static final Comparator<Cell> BY_COLUMN = Comparator.comparingInt(Cell::column);

  private final NavigableMap<Integer, List<Cell>> rows = new TreeMap<>();
  private final BitSet hiddenRows = new BitSet();

  boolean add(List<Cell> row) {
    rows.put(row.getFirst().row(), row);
    return true;
  }

  @Nullable Cell get(int row, int column) {
    List<Cell> cells = rows.getOrDefault(row, List.of());
    int index = indexIn(cells, column);
    return index < 0 ? null : cells.get(index);
  }

  /** An empty cell clears its place. */
  void put(Cell cell) {
    List<Cell> cells = rows.computeIfAbsent(cell.row(), _ -> new ArrayList<>());
    int index = indexIn(cells, cell.column());
    if (index >= 0) {
      cells.remove(index);
    }
    if (!cell.isEmpty()) {
      cells.add(index >= 0 ? index : -index - 1, cell);
    }
  }

  List<Cell> formulas() {
    return rows.values().stream()
        .flatMap(List::stream)
        .filter(cell -> cell.formula() != null)
        .toList();
  }

  int lastRow() {
    return rows.isEmpty() ? -1 : rows.lastKey();
  }

  BitSet hiddenRows() {
    return hiddenRows;
  }

  private static int indexIn(List<Cell> cells, int column) {
    return Collections.binarySearch(cells, new Cell(0, column, null, null, null, 0), BY_COLUMN);
  }
}
