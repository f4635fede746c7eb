package dev.fleetbridge.device.documents.sheets;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.jspecify.annotations.Nullable;

/**
 * One cell. Rows and columns count from 0.
 *
 * @param value null if it is a formula whose result is not known
 * @param array the cells that share this formula's result, if it is an array formula
 */
record Cell(
    int row,
    int column,
    @Nullable ValueEval value,
    @Nullable String formula,
    @Nullable CellArea array,
    int style) {
  Cell withValue(@Nullable ValueEval result) {
    return new Cell(row, column, result, formula, array, style);
  }

  boolean isEmpty() {
    return value == null && formula == null;
  }

  String name() {
    return CellArea.cellName(row, column);
  }
}
