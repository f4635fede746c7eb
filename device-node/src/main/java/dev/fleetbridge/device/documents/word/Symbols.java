package dev.fleetbridge.device.documents.word;

import dev.fleetbridge.device.documents.office.Element;
import java.util.List;
import org.apache.poi.util.StringUtil;
import org.jspecify.annotations.Nullable;

/** What Word shows without storing it as text: symbols, and the state of a form's fields. */
final class Symbols {
  private static final String UNKNOWN = "\uFFFD";

  /** A symbol font's codes may be stored with or without this offset. */
  private static final int PRIVATE_USE = 0xF000;

  private Symbols() {}

  /** One character. */
  static String of(Element symbol) {
    int code = codeOf(symbol) & 0xFF;
    return switch (symbol.attribute("font")) {
      case "Symbol" -> {
        String letter = StringUtil.mapMsCodepointString(Character.toString(PRIVATE_USE + code));
        yield Character.getType(letter.charAt(0)) == Character.PRIVATE_USE ? UNKNOWN : letter;
      }
      case "Wingdings" ->
          switch (code) {
            case 0x6F, 0x70, 0x71, 0x72, 0xA8 -> "☐";
            case 0x78, 0xFD -> "☒";
            case 0xFE -> "☑";
            case 0xFB -> "✗";
            case 0xFC -> "✓";
            case 0xDF, 0xE7 -> "←";
            case 0xE0, 0xE8 -> "→";
            case 0x4A -> "☺";
            default -> UNKNOWN;
          };
      default -> UNKNOWN;
    };
  }

  /** Null if the choice is between other things, such as two copies of a text box. */
  static @Nullable String emojiIn(Element alternatives) {
    Element symbol = alternatives.child("Choice").child("symEx");
    return symbol.exists() ? Character.toString(codeOf(symbol)) : null;
  }

  /** The tick of a box or the choice from a list. A text field's value follows it as text. */
  static String answerIn(Element field) {
    Element box = field.child("checkBox");
    if (box.exists()) {
      return Runs.isOn(box.child(box.child("checked").exists() ? "checked" : "default"))
          ? "☒"
          : "☐";
    }
    Element list = field.child("ddList");
    List<Element> choices = list.children("listEntry");
    int chosen = list.child("result").number("val", list.child("default").number("val", 0));
    return chosen >= 0 && chosen < choices.size() ? choices.get(chosen).attribute("val") : "";
  }

  private static int codeOf(Element symbol) {
    return Integer.parseInt("0" + symbol.attribute("char"), 16);
  }
}
