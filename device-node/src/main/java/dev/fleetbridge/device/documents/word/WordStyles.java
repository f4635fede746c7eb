package dev.fleetbridge.device.documents.word;

import dev.fleetbridge.device.documents.office.Element;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a paragraph's style makes of it: a heading, a list item, a quotation or code. */
final class WordStyles {
  static final int DEEPEST_HEADING = 6;

  /** Ends a chain of styles that are based on each other. */
  private static final int MAX_ANCESTORS = 20;

  private static final int BODY_TEXT_LEVEL = 9;
  private static final Pattern HEADING = Pattern.compile("heading ?([1-9])");

  /**
   * A style with all that it inherits.
   *
   * @param name in lower case, and in English if it is built in, whatever the id's language
   */
  record Style(String name, int headingLevel, Element numbering) {}

  private final Map<String, Element> definitions = new HashMap<>();
  private final Map<String, Style> resolved = new HashMap<>();

  WordStyles(Element part) {
    part.children("style").forEach(style -> definitions.put(style.attribute("styleId"), style));
  }

  Style of(Element properties) {
    return resolved.computeIfAbsent(properties.value("pStyle"), id -> resolve(id, MAX_ANCESTORS));
  }

  /** The heading level that these paragraph properties set, or else the inherited one. */
  static int headingLevel(Element properties, int inherited) {
    int level = properties.child("outlineLvl").number("val", -1);
    return level < 0
        ? inherited
        : level >= BODY_TEXT_LEVEL ? 0 : Math.min(level + 1, DEEPEST_HEADING);
  }

  private Style resolve(String id, int ancestors) {
    Element definition = definitions.getOrDefault(id, Element.NONE);
    String name = (definition.exists() ? definition.value("name") : id).toLowerCase(Locale.ROOT);
    Style base =
        definition.child("basedOn").exists() && ancestors > 0
            ? resolve(definition.value("basedOn"), ancestors - 1)
            : new Style("", 0, Element.NONE);
    Element properties = definition.child("pPr");
    Matcher heading = HEADING.matcher(name);
    int level =
        heading.matches()
            ? Math.min(Integer.parseInt(heading.group(1)), DEEPEST_HEADING)
            : name.equals("title") ? 1 : headingLevel(properties, base.headingLevel());
    Element numbering = properties.child("numPr");
    return new Style(name, level, numbering.exists() ? numbering : base.numbering());
  }
}
