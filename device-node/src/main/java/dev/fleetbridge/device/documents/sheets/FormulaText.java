package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What is done to a formula's text, since it must also work for functions that no library here
 * knows.
 */
final class FormulaText {
  /** Texts, quoted sheet names and the columns of tables, in which nothing is changed. */
  private static final String LITERAL = "\"[^\"]*+\"|'[^']*+'|\\[[^\\]]*+]";

  private static final String COLUMN = "\\$?[A-Z]{1,3}";
  private static final String ROW = "\\$?\\d{1,7}";
  private static final Pattern REFERENCE =
      Pattern.compile(
          LITERAL
              + "|(?<![\\p{L}\\d_.$])(%1$s%2$s|%1$s:%1$s|%2$s:%2$s)(?![\\p{L}\\d_.(!\\[])"
                  .formatted(COLUMN, ROW));
  private static final Pattern COORDINATE = Pattern.compile("(\\$?)(?:([A-Z]+)|(\\d+))");
  private static final Pattern FUNCTION =
      Pattern.compile(LITERAL + "|(?<![\\w.])([A-Za-z][\\w.]*+)\\(");

  /** Functions from after 2007. A file must mark them, or Excel shows #NAME?. */
  private static final Pattern NEWER =
      Pattern.compile(
          """
          (?x) ACOTH? | ARABIC | BASE | BIT(AND|OR|XOR|[LR]SHIFT) | CHOOSE(COLS|ROWS) | COMBINA | CONCAT
          | COTH? | CSCH? | DAYS | DECIMAL | DROP | EXPAND | FORMULATEXT | GAMMA | GAUSS | [HV]STACK
          | IFNA | IFS | ISFORMULA | ISOWEEKNUM | (MAX|MIN)IFS | NUMBERVALUE | PDURATION | RANDARRAY
          | RRI | SECH? | SEQUENCE | SHEETS? | SORTBY | SWITCH | TAKE | TEXT(AFTER|BEFORE|JOIN|SPLIT)
          | TO(COL|ROW) | UNI(CHAR|CODE|QUE) | WRAP(COLS|ROWS) | XLOOKUP | XMATCH | XOR | AGGREGATE
          | (?!ERROR\\.|ISO\\.|NETWORKDAYS\\.|WORKDAY\\.) [A-Z]+ \\. [A-Z0-9.]+
          """);

  /** A text or an error, or else in group 1 a number, reference, name or function with its "(". */
  private static final Pattern TERM =
      Pattern.compile(
          """
          (?x) "[^"]*+" | \\#(?:N/A|DIV/0!|[A-Z_]++[!?]?)
          | ((?: '[^']*+' | \\[ (?:'.|\\[(?:'.|[^\\]])*+]|[^\\]])*+ ] | [\\p{L}\\p{M}\\p{N}_.$!:?\\\\] )++ \\(?)
          """);

  /**
   * Numbers, the variables of LET and LAMBDA, other workbooks, and the sheet of a lost reference.
   */
  private static final Pattern NO_CELLS =
      Pattern.compile("(?is)[\\d.]+E?|_xl(pm|op|eta)\\.[^:]*|'?\\[\\d+].*|.*!");

  private FormulaText() {}

  /** All in a formula that may stand for cells of its workbook. A function ends with "(". */
  static List<String> terms(String formula) {
    return TERM.matcher(formula)
        .results()
        .map(found -> found.group(1))
        .filter(term -> term != null && !NO_CELLS.matcher(term).matches())
        .toList();
  }

  /** The formula as it is when copied this far. */
  static String moved(String formula, int down, int across) {
    return REFERENCE
        .matcher(formula)
        .replaceAll(
            found ->
                found.group(1) == null
                    ? "$0"
                    : Matcher.quoteReplacement(
                        COORDINATE
                            .matcher(found.group())
                            .replaceAll(part -> moved(part, down, across))));
  }

  /** A formula as a person types it, in the spelling of the file. */
  static String stored(String typed) {
    String formula = typed.strip().replaceFirst("^=", "");
    return FUNCTION
        .matcher(formula)
        .replaceAll(
            found -> {
              String name = requireNonNullElse(found.group(1), "").toUpperCase(Locale.ROOT);
              if (name.equals("FILTER") || name.equals("SORT")) {
                return "_xlfn._xlws." + name + "(";
              }
              return NEWER.matcher(name).matches() ? "_xlfn." + name + "(" : "$0";
            });
  }

  private static String moved(MatchResult part, int down, int across) {
    if (!part.group(1).isEmpty()) {
      return "$0";
    }
    return part.group(2) != null
        ? CellArea.columnName(
            Math.floorMod(CellArea.columnOf(part.group(2)) + across, CellArea.SHEET.width()))
        : ""
            + (Math.floorMod(Integer.parseInt(part.group(3)) - 1 + down, CellArea.SHEET.height())
                + 1);
  }
}
