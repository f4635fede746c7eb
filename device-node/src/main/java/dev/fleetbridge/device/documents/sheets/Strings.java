package dev.fleetbridge.device.documents.sheets;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.XmlReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.poi.ss.formula.eval.StringEval;
import org.jspecify.annotations.Nullable;

/** A workbook's shared texts, read only as far as they are asked for, and how it spells a text. */
final class Strings {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern NEEDS_ESCAPE =
      Pattern.compile("_(?=x\\p{XDigit}{4}_)|[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]");

  private final List<StringEval> known = new ArrayList<>();
  private final @Nullable XmlReader unread;

  Strings(Archive archive, @Nullable String part) throws IOException {
    unread = part == null || !archive.has(part) ? null : archive.reader(part);
    if (unread != null) {
      unread.root();
    }
  }

  StringEval get(int index) throws IOException {
    while (index >= known.size()) {
      Element item = unread == null ? null : unread.nextChild();
      if (unread == null || item == null) {
        throw new IOException("a cell names a text that the workbook lacks");
      }
      known.add(new StringEval(textOf(unread.complete(item))));
    }
    return known.get(index);
  }

  /** Plain or formatted text, without its guide to pronunciation. */
  static String textOf(Element item) {
    return decoded(
        item.child("r").exists()
            ? item.child("t").text()
                + item.children("r").stream().map(run -> run.child("t").text()).collect(joining())
            : item.child("t").text());
  }

  static String decoded(String text) {
    return !text.contains("_x")
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(code.group(1)))));
  }

  static String encoded(String text) {
    return NEEDS_ESCAPE
        .matcher(text)
        .replaceAll(letter -> "_x%04X_".formatted((int) letter.group().charAt(0)));
  }
}
