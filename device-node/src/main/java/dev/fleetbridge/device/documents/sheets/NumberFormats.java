package dev.fleetbridge.device.documents.sheets;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.poi.ss.format.CellFormat;
import org.apache.poi.ss.formula.eval.ErrorEval;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.OperandResolver;
import org.apache.poi.ss.formula.eval.ValueEval;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.util.NumberToTextConverter;
import org.apache.poi.util.LocaleID;
import org.jspecify.annotations.Nullable;

/** Shows values as their formats say. */
final class NumberFormats {
  /** These two follow the viewer's own settings, so they are shown in the one unambiguous order. */
  private static final Map<Integer, String> REGIONAL =
      Map.of(14, "yyyy-mm-dd", 22, "yyyy-mm-dd hh:mm");

  private static final Pattern LANGUAGE =
      Pattern.compile("\\[\\$-\\p{XDigit}*?(\\p{XDigit}{1,4})]");

  /** Marks among the digits, as in a phone number, which POI's usual formatter misplaces. */
  private static final Pattern MASK = Pattern.compile("[^;/]*[0#][-() \"\\\\]+[0#][^;/]*");

  private final boolean from1904;
  private final Map<String, DataFormatter> formatters = new HashMap<>();

  NumberFormats(boolean from1904) {
    this.from1904 = from1904;
  }

  /** The code is null for a format that is built in. */
  String shown(ValueEval value, int id, @Nullable String code) {
    return value instanceof NumberEval number
        ? shown(
            number.getNumberValue(),
            id,
            REGIONAL.getOrDefault(id, code == null ? builtIn(id) : code))
        : plain(value);
  }

  /** A value with no format, as a file stores it. */
  static String plain(ValueEval value) {
    return value instanceof ErrorEval error
        ? error.getErrorString()
        : OperandResolver.coerceValueToString(value);
  }

  private String shown(double number, int id, String code) {
    if (code.equalsIgnoreCase("General") || code.equals("@")) {
      return NumberToTextConverter.toText(number);
    }
    if (MASK.matcher(code).matches()) {
      return CellFormat.getInstance(Locale.US, code).apply(number).text;
    }
    return formatters
        .computeIfAbsent(code, _ -> new DataFormatter(languageOf(code)))
        .formatRawCellContents(number, id, code, from1904)
        .strip();
  }

  private static String builtIn(int id) {
    boolean eastAsianDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    if (eastAsianDate) {
      return id == 32 || id == 33 ? "hh:mm:ss" : "yyyy-mm-dd";
    }
    String code = BuiltinFormats.getBuiltinFormat(id);
    return code == null || code.startsWith("reserved") ? "General" : code;
  }

  /** A date's format may name the language of its months and days. */
  private static Locale languageOf(String code) {
    Matcher tag = LANGUAGE.matcher(code);
    LocaleID named =
        tag.find() && DateUtil.isADateFormat(-1, code)
            ? LocaleID.lookupByLcid(Integer.parseInt(tag.group(1), 16))
            : null;
    return named == null
            || named.getLanguageTag().isEmpty()
            || named.getLanguageTag().startsWith("invalid")
        ? Locale.US
        : Locale.forLanguageTag(named.getLanguageTag());
  }
}
