package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.formats.Faults;
import dev.fleetbridge.device.documents.formats.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.usermodel.HSSFCell;
import org.apache.poi.hssf.usermodel.HSSFCellStyle;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.formula.eval.BoolEval;
import org.apache.poi.ss.formula.eval.ErrorEval;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.StringEval;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.SheetVisibility;

/** An Excel 97-2003 workbook. It has at most 65,536 rows a sheet, so it is loaded whole. */
final class XlsBook implements Book {
  private final HSSFWorkbook book;
  private final List<Tab> tabs;
  private final NumberFormats formats;

  XlsBook(Source source) throws IOException {
    try {
      book = new HSSFWorkbook(new ByteArrayInputStream(source.bytes()));
    } catch (EncryptedDocumentException locked) {
      throw Faults.encrypted(source.path());
    }
    formats = new NumberFormats(book.getInternalWorkbook().isUsing1904DateWindowing());
    tabs =
        IntStream.range(0, book.getNumberOfSheets())
            .mapToObj(
                i ->
                    new Tab(
                        book.getSheetName(i),
                        book.getSheetVisibility(i) != SheetVisibility.VISIBLE,
                        true))
            .toList();
  }

  @Override
  public List<Tab> tabs() {
    return tabs;
  }

  @Override
  public void scan(int sheet, int firstRow, Rows rows) throws IOException {
    for (Row row : book.getSheetAt(sheet)) {
      var cells = new ArrayList<Cell>();
      if (row.getRowNum() >= firstRow) {
        row.forEach(cell -> add((HSSFCell) cell, cells));
      }
      if (!cells.isEmpty() && !rows.take(cells)) {
        return;
      }
    }
  }

  @Override
  public String shown(int sheet, Cell cell) {
    HSSFCellStyle style = book.getCellStyleAt(cell.style());
    return formats.shown(
        requireNonNull(cell.value()), style.getDataFormat(), style.getDataFormatString());
  }

  private static void add(HSSFCell cell, List<Cell> cells) {
    boolean isFormula = cell.getCellType() == CellType.FORMULA;
    ValueEval value =
        switch (isFormula ? cell.getCachedFormulaResultType() : cell.getCellType()) {
          case NUMERIC -> new NumberEval(cell.getNumericCellValue());
          case STRING -> new StringEval(cell.getStringCellValue());
          case BOOLEAN -> BoolEval.valueOf(cell.getBooleanCellValue());
          case ERROR -> ErrorEval.valueOf(cell.getErrorCellValue());
          default -> null;
        };
    if (value != null) {
      String formula = isFormula ? cell.getCellFormula() : null;
      cells.add(
          new Cell(
              cell.getRowIndex(),
              cell.getColumnIndex(),
              value,
              formula,
              null,
              cell.getCellStyle().getIndex()));
    }
  }
}
