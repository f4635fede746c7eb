package dev.fleetbridge.policy.browser;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A key with its modifiers, as the DevTools protocol wants it.
 *
 * @param text what it types, if anything
 */
public record KeyChord(String key, String code, int keyCode, String text, int modifiers) {
  private static final int ALT = 1;
  private static final int CONTROL = 2;
  private static final int META = 4;
  private static final int SHIFT = 8;
  private static final Map<String, Integer> MODIFIERS =
      Map.of(
          "alt", ALT, "control", CONTROL, "ctrl", CONTROL, "meta", META, "cmd", META, "shift",
          SHIFT);
  private static final List<KeyChord> NAMED =
      List.of(
          new KeyChord("Enter", "Enter", 13, "\r", 0),
          new KeyChord(" ", "Space", 32, " ", 0),
          silent("Tab", 9),
          silent("Escape", 27),
          silent("Backspace", 8),
          silent("Delete", 46),
          silent("PageUp", 33),
          silent("PageDown", 34),
          silent("End", 35),
          silent("Home", 36),
          silent("ArrowLeft", 37),
          silent("ArrowUp", 38),
          silent("ArrowRight", 39),
          silent("ArrowDown", 40));

  /** Reads Enter, a or Control+Shift+ArrowLeft, and refuses what would use the clipboard. */
  public static KeyChord parse(String chord) {
    int modifiers = 0;
    String rest = chord;
    for (int plus = rest.indexOf('+'); plus > 0; plus = rest.indexOf('+')) {
      Integer modifier = MODIFIERS.get(rest.substring(0, plus).strip().toLowerCase(Locale.ROOT));
      if (modifier == null) {
        throw unknown(chord);
      }
      modifiers |= modifier;
      rest = rest.substring(plus + 1);
    }
    KeyChord held =
        plain(rest.isBlank() ? rest : rest.strip())
            .orElseThrow(() -> unknown(chord))
            .with(modifiers);
    if (held.usesClipboard()) {
      throw new Refusal(
          ErrorCode.POLICY_DENIED,
          Names.quote(chord) + " would use the person's clipboard, which can hold a password.",
          "Read text with browser_get_page_text, and enter it with browser_type.");
    }
    return held;
  }

  private static Optional<KeyChord> plain(String name) {
    return NAMED.stream()
        .filter(named -> named.code.equalsIgnoreCase(name) || named.key.equals(name))
        .findFirst()
        .or(
            () ->
                name.matches("[Ff]([1-9]|1[0-2])")
                    ? Optional.of(
                        silent(
                            name.toUpperCase(Locale.ROOT),
                            111 + Integer.parseInt(name.substring(1))))
                    : Optional.empty())
        .or(() -> name.matches("\\P{Cc}") ? Optional.of(character(name)) : Optional.empty());
  }

  private static KeyChord character(String typed) {
    if (!typed.matches("[A-Za-z0-9]")) {
      return new KeyChord(typed, "", 0, typed, 0);
    }
    char upper = Character.toUpperCase(typed.charAt(0));
    return new KeyChord(
        typed, (Character.isDigit(upper) ? "Digit" : "Key") + upper, upper, typed, 0);
  }

  private static KeyChord silent(String name, int keyCode) {
    return new KeyChord(name, name, keyCode, "", 0);
  }

  private KeyChord with(int held) {
    boolean capital = (held & SHIFT) != 0 && code.startsWith("Key");
    String shown = capital ? key.toUpperCase(Locale.ROOT) : key;
    return new KeyChord(
        shown, code, keyCode, (held & ~SHIFT) != 0 ? "" : capital ? shown : text, held);
  }

  private boolean usesClipboard() {
    return ((modifiers & (CONTROL | META)) != 0 && code.matches("Key[CVX]"))
        || (modifiers == SHIFT && code.equals("Delete"));
  }

  private static Refusal unknown(String chord) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        Names.quote(chord) + " is not a key.",
        NAMED.stream()
            .map(KeyChord::code)
            .collect(
                joining(
                    ", ",
                    "Use one character, F1 to F12, ",
                    ", after any of Control+, Shift+, Alt+ and Meta+.")));
  }
}
