package dev.fleetbridge.device.documents.typesetting;

import dev.fleetbridge.device.documents.markdown.Span;
import java.awt.Font;
import java.awt.GraphicsEnvironment;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a font on this machine for a text. */
final class InstalledFonts {
  /** A font, and how many characters from the start of the text it has. */
  record Choice(Font font, int length) {}

  /** The first three are drawn like Helvetica. */
  private static final List<String> PREFERRED =
      List.of(
          "Liberation Sans",
          "Arial",
          "Helvetica",
          "Noto Sans",
          "Segoe UI",
          "DejaVu Sans",
          "Noto Sans CJK SC");

  private static final List<String> FIXED_WIDTH =
      List.of("Liberation Mono", "Courier New", "DejaVu Sans Mono");

  /** Java's names for mixtures of other fonts. */
  private static final Set<String> MIXTURES =
      Set.of(Font.DIALOG, Font.DIALOG_INPUT, Font.MONOSPACED, Font.SANS_SERIF, Font.SERIF);

  private static final List<String> FAMILIES = families();
  private static final Map<Integer, List<String>> COVERING = new HashMap<>();

  private InstalledFonts() {}

  /** Null if none has even the first character. */
  static @Nullable Choice choose(Span word) {
    String text = word.text();
    List<String> families = COVERING.computeIfAbsent(text.codePointAt(0), InstalledFonts::covering);
    int style =
        (word.has(Span.Mark.BOLD) ? Font.BOLD : 0) | (word.has(Span.Mark.ITALIC) ? Font.ITALIC : 0);
    List<String> first =
        word.has(Span.Mark.CODE)
            ? FIXED_WIDTH.stream().filter(families::contains).toList()
            : List.of();
    Choice best = null;
    for (String family : Stream.concat(first.stream(), families.stream()).toList()) {
      Font font = fontOf(family, style);
      int length = font.canDisplayUpTo(text);
      if (length < 0) {
        return new Choice(font, text.length());
      }
      best = length > (best == null ? 0 : best.length) ? new Choice(font, length) : best;
    }
    return best;
  }

  /** A font of coloured emoji has pictures but no outlines, and would leave a gap. */
  private static List<String> covering(int letter) {
    boolean inkless =
        Character.isSpaceChar(letter) || Character.getType(letter) == Character.FORMAT;
    return FAMILIES.stream()
        .filter(
            family ->
                !Character.isISOControl(letter) && fontOf(family, Font.PLAIN).canDisplay(letter))
        .filter(
            family ->
                inkless
                    || !fontOf(family, Font.PLAIN)
                        .createGlyphVector(DrawnFonts.EXACT, Character.toString(letter))
                        .getVisualBounds()
                        .isEmpty())
        .toList();
  }

  private static Font fontOf(String family, int style) {
    return new Font(family, style, (int) DrawnFonts.EM);
  }

  private static List<String> families() {
    return Stream.of(
            GraphicsEnvironment.getLocalGraphicsEnvironment()
                .getAvailableFontFamilyNames(Locale.ROOT))
        .filter(family -> !MIXTURES.contains(family))
        .sorted(Comparator.comparingInt(InstalledFonts::rankOf))
        .toList();
  }

  private static int rankOf(String family) {
    return PREFERRED.contains(family)
        ? PREFERRED.indexOf(family)
        : PREFERRED.size() + (family.contains("Sans") ? 0 : 1);
  }
}
