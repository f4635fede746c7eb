package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.poi.ss.SpreadsheetVersion;
import org.apache.poi.ss.formula.EvaluationCell;
import org.apache.poi.ss.formula.EvaluationName;
import org.apache.poi.ss.formula.EvaluationSheet;
import org.apache.poi.ss.formula.EvaluationWorkbook;
import org.apache.poi.ss.formula.IStabilityClassifier;
import org.apache.poi.ss.formula.WorkbookEvaluator;
import org.apache.poi.ss.formula.eval.ErrorEval;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.apache.poi.ss.formula.ptg.NamePtg;
import org.apache.poi.ss.formula.ptg.NameXPtg;
import org.apache.poi.ss.formula.ptg.Ptg;
import org.apache.poi.ss.formula.udf.AggregatingUDFFinder;
import org.apache.poi.ss.formula.udf.UDFFinder;
import org.jspecify.annotations.Nullable;

/** Calculates the formulas that have no stored result, with POI's evaluator. */
final class Calculator implements EvaluationWorkbook {
  /** The evaluator counts days from 1900, and would be four years out in a 1904 workbook. */
  private static final Pattern CALENDAR =
      Pattern.compile(
          "(?i)(DATE|DATEVALUE|DAYS?|DAYS360|MONTH|YEAR|YEARFRAC|WEEKNUM|NOW|TEXT|INTL)\\(");

  private final XlsxBook book;
  private final Formulas formulas;
  private final WorkbookEvaluator evaluator;
  private final Map<Integer, CalculatedSheet> sheets = new HashMap<>();

  Calculator(XlsxBook book) throws IOException {
    this.book = book;
    formulas = new Formulas(book);
    evaluator = new WorkbookEvaluator(this, IStabilityClassifier.TOTALLY_IMMUTABLE, null);
  }

  /** Null if it uses a function that the evaluator lacks, another workbook, or itself. */
  @Nullable ValueEval valueOf(int sheet, Cell cell) {
    try {
      ValueEval value = evaluator.evaluate(getSheet(sheet).getCell(cell.row(), cell.column()));
      return value instanceof ErrorEval error && error.getErrorCode() < 0 ? null : value;
    } catch (UncheckedIOException damaged) {
      throw damaged;
    } catch (RuntimeException | StackOverflowError unsupported) {
      return null;
    }
  }

  @Override
  public Ptg[] getFormulaTokens(EvaluationCell asked) {
    var view = (CalculatedSheet.View) asked;
    if (book.countsFrom1904() && CALENDAR.matcher(requireNonNull(view.cell().formula())).find()) {
      throw new UnsupportedOperationException("Dates count from 1904.");
    }
    return formulas.parse(view.sheet().index(), view.cell());
  }

  @Override
  public EvaluationSheet getSheet(int index) {
    return sheets.computeIfAbsent(index, _ -> new CalculatedSheet(index, book.grid(index)));
  }

  @Override
  public ExternalSheet getExternalSheet(String first, @Nullable String last, int workbook) {
    return last == null || last.equals(first)
        ? new ExternalSheet(null, first)
        : new ExternalSheetRange(null, first, last);
  }

  @Override
  public ExternalSheet getExternalSheet(int index) {
    throw Formulas.onlyInXls();
  }

  @Override
  public String getSheetName(int index) {
    return book.tabs().get(index).name();
  }

  @Override
  public int getSheetIndex(EvaluationSheet sheet) {
    return ((CalculatedSheet) sheet).index();
  }

  @Override
  public int getSheetIndex(String name) {
    return book.indexOf(name);
  }

  @Override
  public EvaluationName getName(NamePtg name) {
    return formulas.nameAt(name.getIndex());
  }

  @Override
  public @Nullable EvaluationName getName(String name, int sheet) {
    return formulas.getName(name, sheet);
  }

  @Override
  public UDFFinder getUDFFinder() {
    return AggregatingUDFFinder.DEFAULT;
  }

  @Override
  public SpreadsheetVersion getSpreadsheetVersion() {
    return formulas.getSpreadsheetVersion();
  }

  @Override
  public void clearAllCachedResultValues() {}

  @Override
  public int convertFromExternSheetIndex(int index) {
    throw Formulas.onlyInXls();
  }

  @Override
  public ExternalName getExternalName(int sheet, int name) {
    throw Formulas.onlyInXls();
  }

  @Override
  public ExternalName getExternalName(String name, String sheet, int workbook) {
    throw Formulas.onlyInXls();
  }

  @Override
  public String resolveNameXText(NameXPtg name) {
    throw Formulas.onlyInXls();
  }
}
