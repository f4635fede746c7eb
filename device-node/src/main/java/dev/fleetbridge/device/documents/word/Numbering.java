package dev.fleetbridge.device.documents.word;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.documents.office.Element;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.poi.ss.formula.eval.NumberEval;
import org.apache.poi.ss.formula.eval.StringEval;
import org.apache.poi.ss.formula.functions.Roman;
import org.jspecify.annotations.Nullable;

/** Counts list items as Word does, so that "clause 4.2(b)" can be found in the text. */
final class Numbering {
  private static final int LEVELS = 9;
  private static final int LETTERS = 26;
  private static final int LAST_SPELLED = 780;
  private static final Pattern PLACEHOLDER = Pattern.compile("%([1-9])");

  /** A list item's bullet or number, and how deep it lies, from 0. */
  record Label(String text, int level) {}

  private final Map<String, Element> lists = new HashMap<>();
  private final Map<String, Element> schemes = new HashMap<>();

  /** Lists with one scheme go on counting from each other. Null is a level not yet begun. */
  private final Map<String, @Nullable Integer[]> counts = new HashMap<>();

  private final Set<String> begun = new HashSet<>();

  Numbering(Element part) {
    part.children("num").forEach(list -> lists.put(list.attribute("numId"), list));
    part.children("abstractNum")
        .forEach(each -> schemes.put(each.attribute("abstractNumId"), each));
  }

  /** The label of the next paragraph that has these properties, if it is in a list. */
  @Nullable Label next(Element properties, WordStyles.Style style) {
    Element own = properties.child("numPr");
    String id = (own.child("numId").exists() ? own : style.numbering()).value("numId");
    Element list = lists.get(id);
    if (list == null) {
      return null;
    }
    int inherited = style.numbering().child("ilvl").number("val", 0);
    int level = Math.clamp(own.child("ilvl").number("val", inherited), 0, LEVELS - 1);
    @Nullable Integer[] count =
        counts.computeIfAbsent(list.value("abstractNumId"), _ -> new Integer[LEVELS]);
    Integer last = count[level];
    int following = last == null ? startOf(list, level) : last + 1;
    Element restart = atLevel(list, "lvlOverride", level).child("startOverride");
    count[level] = begun.add(id + "/" + level) ? restart.number("val", following) : following;
    Arrays.fill(count, level + 1, LEVELS, null);
    String text = textOf(list, level, count);
    return text.isBlank() ? null : new Label(text, level);
  }

  private String textOf(Element list, int level, @Nullable Integer[] count) {
    Element definition = definitionOf(list, level);
    if (!definition.exists() || definition.value("numFmt").equals("bullet")) {
      return "-";
    }
    return PLACEHOLDER
        .matcher(definition.value("lvlText"))
        .replaceAll(
            found -> {
              int at = Integer.parseInt(found.group(1)) - 1;
              int number = requireNonNullElse(count[at], startOf(list, at));
              boolean legal = definition.child("isLgl").exists();
              return spelled(number, legal ? "decimal" : definitionOf(list, at).value("numFmt"));
            });
  }

  private int startOf(Element list, int level) {
    return definitionOf(list, level).child("start").number("val", 1);
  }

  private Element definitionOf(Element list, int level) {
    Element own = atLevel(list, "lvlOverride", level).child("lvl");
    Element scheme = schemes.getOrDefault(list.value("abstractNumId"), Element.NONE);
    String linked = scheme.value("numStyleLink");
    if (!linked.isEmpty()) {
      scheme =
          schemes.values().stream()
              .filter(each -> each.value("styleLink").equals(linked))
              .findAny()
              .orElse(scheme);
    }
    return own.exists() ? own : atLevel(scheme, "lvl", level);
  }

  private static Element atLevel(Element parent, String name, int level) {
    for (Element child : parent.children()) {
      if (child.is(name) && child.number("ilvl", 0) == level) {
        return child;
      }
    }
    return Element.NONE;
  }

  private static String spelled(int number, String format) {
    if (number < 1 || number > LAST_SPELLED) {
      return "" + number;
    }
    String text =
        switch (format) {
          case "upperLetter", "lowerLetter" ->
              Character.toString('A' + (number - 1) % LETTERS).repeat((number - 1) / LETTERS + 1);
          case "upperRoman", "lowerRoman" ->
              ((StringEval) new Roman().evaluate(0, 0, new NumberEval(number), NumberEval.ZERO))
                  .getStringValue();
          case "decimalZero" -> "%02d".formatted(number);
          case "none" -> "";
          default -> "" + number;
        };
    return format.startsWith("lower") ? text.toLowerCase(Locale.ROOT) : text;
  }
}
