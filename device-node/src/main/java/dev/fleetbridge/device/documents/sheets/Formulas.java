package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.office.Element;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.poi.ss.SpreadsheetVersion;
import org.apache.poi.ss.formula.EvaluationName;
import org.apache.poi.ss.formula.FormulaParseException;
import org.apache.poi.ss.formula.FormulaParser;
import org.apache.poi.ss.formula.FormulaParsingWorkbook;
import org.apache.poi.ss.formula.FormulaType;
import org.apache.poi.ss.formula.SheetIdentifier;
import org.apache.poi.ss.formula.ptg.Area3DPxg;
import org.apache.poi.ss.formula.ptg.NamePtg;
import org.apache.poi.ss.formula.ptg.NameXPxg;
import org.apache.poi.ss.formula.ptg.Ptg;
import org.apache.poi.ss.formula.ptg.Ref3DPxg;
import org.apache.poi.ss.usermodel.Name;
import org.apache.poi.ss.usermodel.Table;
import org.apache.poi.ss.util.AreaReference;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/** Parses formulas against the sheets, names and tables of one workbook. */
final class Formulas implements FormulaParsingWorkbook {
  private final XlsxBook book;
  private final List<Element> names;
  private final Map<String, Integer> nameIndexes = new HashMap<>();
  private final Map<String, Table> tables = new HashMap<>();

  Formulas(XlsxBook book) throws IOException {
    this.book = book;
    names = book.definedNames();
    for (int i = 0; i < names.size(); i++) {
      nameIndexes.put(
          key(names.get(i).attribute("name"), names.get(i).number("localSheetId", -1)), i);
    }
    for (int sheet = 0; sheet < book.tabs().size(); sheet++) {
      SheetTable.on(book, sheet).forEach(table -> tables.put(key(table.getName(), -1), table));
    }
  }

  /** It throws an unchecked exception for one that it cannot read. */
  Ptg[] parse(int sheet, Cell cell) {
    FormulaType type = cell.array() == null ? FormulaType.CELL : FormulaType.ARRAY;
    return FormulaParser.parse(requireNonNull(cell.formula()), this, type, sheet, cell.row());
  }

  /** One operand of a formula in that row. */
  Ptg[] parse(int sheet, int row, String operand) {
    return FormulaParser.parse(operand, this, FormulaType.CELL, sheet, row);
  }

  String definitionAt(int index) {
    return names.get(index).text();
  }

  EvaluationName nameAt(int index) {
    return new DefinedName(index);
  }

  @Override
  public @Nullable EvaluationName getName(String name, int sheet) {
    Integer index = nameIndexes.getOrDefault(key(name, sheet), nameIndexes.get(key(name, -1)));
    return index == null ? null : nameAt(index);
  }

  @Override
  public @Nullable Table getTable(String name) {
    return tables.get(key(name, -1));
  }

  /** Any function is taken for one that Excel knows. Calculating it is what may fail. */
  @Override
  public Ptg getNameXPtg(String name, @Nullable SheetIdentifier sheet) {
    return new NameXPxg(sheet == null ? null : known(sheet).getSheetIdentifier().getName(), name);
  }

  @Override
  public Ptg get3DReferencePtg(CellReference cell, SheetIdentifier sheet) {
    return new Ref3DPxg(known(sheet), cell);
  }

  @Override
  public Ptg get3DReferencePtg(AreaReference area, SheetIdentifier sheet) {
    return new Area3DPxg(known(sheet), area);
  }

  @Override
  public SpreadsheetVersion getSpreadsheetVersion() {
    return SpreadsheetVersion.EXCEL2007;
  }

  @Override
  public Name createName() {
    throw onlyInXls();
  }

  @Override
  public int getExternalSheetIndex(String sheet) {
    throw onlyInXls();
  }

  @Override
  public int getExternalSheetIndex(String workbook, String sheet) {
    throw onlyInXls();
  }

  static RuntimeException onlyInXls() {
    return new UnsupportedOperationException("Only the binary format has such references.");
  }

  private SheetIdentifier known(SheetIdentifier sheet) {
    if (sheet.getBookName() != null || book.indexOf(sheet.getSheetIdentifier().getName()) < 0) {
      throw new FormulaParseException(sheet.asFormulaString() + " is no sheet of this workbook");
    }
    return sheet;
  }

  private static String key(String name, int sheet) {
    return sheet + " " + name.toLowerCase(Locale.ROOT);
  }

  private final class DefinedName implements EvaluationName {
    private final int index;

    DefinedName(int index) {
      this.index = index;
    }

    @Override
    public String getNameText() {
      return names.get(index).attribute("name");
    }

    @Override
    public boolean isFunctionName() {
      return false;
    }

    @Override
    public boolean hasFormula() {
      return true;
    }

    @Override
    public boolean isRange() {
      return true;
    }

    @Override
    public NamePtg createPtg() {
      return new NamePtg(index);
    }

    @Override
    public Ptg[] getNameDefinition() {
      Element name = names.get(index);
      return FormulaParser.parse(
          name.text(), Formulas.this, FormulaType.NAMEDRANGE, name.number("localSheetId", -1));
    }
  }
}
