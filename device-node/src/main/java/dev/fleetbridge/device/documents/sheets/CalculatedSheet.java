package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import org.apache.poi.ss.formula.EvaluationCell;
import org.apache.poi.ss.formula.EvaluationSheet;
import org.apache.poi.ss.formula.eval.BoolEval;
import org.apache.poi.ss.formula.eval.ErrorEval;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.StringEval;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/** A sheet as POI's evaluator sees it. A formula whose result is stored counts as that result. */
record CalculatedSheet(int index, Grid grid) implements EvaluationSheet {
  @Override
  public @Nullable EvaluationCell getCell(int row, int column) {
    Cell cell = grid.get(row, column);
    return cell == null ? null : new View(this, cell);
  }

  @Override
  public int getLastRowNum() {
    return grid.lastRow();
  }

  @Override
  public boolean isRowHidden(int row) {
    return grid.hiddenRows().get(row);
  }

  @Override
  public void clearAllCachedResultValues() {}

  /** One of its cells. */
  record View(CalculatedSheet sheet, Cell cell) implements EvaluationCell {
    @Override
    public CellType getCellType() {
      String formula = cell.formula();
      // A subtotal leaves out other subtotals, so they must be seen for what they are.
      return cell.value() == null || (formula != null && formula.contains("SUBTOTAL("))
          ? CellType.FORMULA
          : getCachedFormulaResultType();
    }

    @Override
    public CellType getCachedFormulaResultType() {
      return switch (cell.value()) {
        case NumberEval _ -> CellType.NUMERIC;
        case StringEval _ -> CellType.STRING;
        case BoolEval _ -> CellType.BOOLEAN;
        case ErrorEval _ -> CellType.ERROR;
        case null, default -> CellType.BLANK;
      };
    }

    @Override
    public @Nullable CellRangeAddress getArrayFormulaRange() {
      CellArea array = cell.array();
      return array == null
          ? null
          : new CellRangeAddress(array.top(), array.bottom(), array.left(), array.right());
    }

    @Override
    public Object getIdentityKey() {
      return this;
    }

    @Override
    public EvaluationSheet getSheet() {
      return sheet;
    }

    @Override
    public int getRowIndex() {
      return cell.row();
    }

    @Override
    public int getColumnIndex() {
      return cell.column();
    }

    @Override
    public boolean isPartOfArrayFormulaGroup() {
      return cell.array() != null;
    }

    @Override
    public double getNumericCellValue() {
      return value(NumberEval.class).getNumberValue();
    }

    @Override
    public String getStringCellValue() {
      return value(StringEval.class).getStringValue();
    }

    @Override
    public boolean getBooleanCellValue() {
      return value(BoolEval.class).getBooleanValue();
    }

    @Override
    public int getErrorCellValue() {
      return value(ErrorEval.class).getErrorCode();
    }

    private <T> T value(Class<T> type) {
      return type.cast(requireNonNull(cell.value()));
    }
  }
}
