package dev.fleetbridge.device.documents.word;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.documents.office.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** What counts as a document's text. Tracked changes are taken as accepted. */
final class Runs {
  private static final Set<String> BLOCKS = Set.of("p", "tbl", "altChunk");

  private Runs() {}

  /** The characters that an element of a run stands for, or null if it is no text. */
  static @Nullable String lettersOf(Element element) {
    return switch (element.name()) {
      case "t" -> element.text();
      case "tab", "ptab" -> "\t";
      case "br", "cr" -> "\n";
      case "noBreakHyphen" -> "-";
      case "sym" -> Symbols.of(element);
      case "AlternateContent" -> Symbols.emojiIn(element);
      default -> null;
    };
  }

  /** The elements that spell a text within this run. */
  static List<Element> contentOf(String text, Element run) {
    var content = new ArrayList<Element>();
    for (var parts = new StringTokenizer(text, "\t\n", true); parts.hasMoreTokens(); ) {
      String part = parts.nextToken();
      content.add(
          switch (part) {
            case "\t" -> run.kin("tab");
            case "\n" -> run.kin("br");
            default -> run.kin("t").set("xml:space", "preserve").withText(part);
          });
    }
    return content;
  }

  /** Properties and deleted text. */
  static boolean holdsNoText(Element element) {
    return switch (element.name()) {
      case "pPr", "rPr", "sdtPr", "del", "moveFrom", "rt" -> true;
      case "tr" -> element.child("trPr").child("del").exists();
      default -> false;
    };
  }

  /** Whether a paragraph's end was deleted, so that it no longer takes a number in its list. */
  static boolean isRemoved(Element properties) {
    Element mark = properties.child("rPr");
    return mark.child("del").exists() || mark.child("moveFrom").exists();
  }

  static boolean isOn(Element property) {
    String value = property.attribute("val");
    return property.exists()
        && !value.equals("0")
        && !value.equals("false")
        && !value.equals("off");
  }

  /** The second copy of a text box, kept for older programs. */
  static boolean isCopy(Element element) {
    return element.is("Fallback");
  }

  static boolean isShown(Element element) {
    return !holdsNoText(element) && !isCopy(element);
  }

  static List<Element> blocksIn(Element container) {
    return nearest(container, BLOCKS);
  }

  /** The outermost elements of these names, through content controls and other wrappers. */
  static List<Element> nearest(Element container, Set<String> names) {
    var found = new ArrayList<Element>();
    for (Element child : container.children()) {
      if (isShown(child)) {
        if (names.contains(child.name())) {
          found.add(child);
        } else {
          found.addAll(nearest(child, names));
        }
      }
    }
    return found;
  }

  static String plainText(Element element) {
    var text = new StringBuilder();
    appendText(element, text);
    return text.toString();
  }

  private static void appendText(Element element, StringBuilder text) {
    text.append(element.is("p") ? "\n" : requireNonNullElse(lettersOf(element), ""));
    for (Element child : element.children()) {
      if (isShown(child)) {
        appendText(child, text);
      }
    }
  }
}
