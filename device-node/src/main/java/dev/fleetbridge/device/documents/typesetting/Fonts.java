package dev.fleetbridge.device.documents.typesetting;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.markdown.Span;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;

/**
 * Turns text into glyphs. Western text is set in the fonts that every PDF viewer has, so it needs
 * none on this machine. Any other comes from the installed fonts.
 */
final class Fonts {
  private static final Charset WESTERN = Charset.forName("windows-1252");
  private static final int NAMED_CHARACTERS = 20;

  private final COSDictionary resources = new COSDictionary();
  private final Map<String, PDType1Font> standard = new HashMap<>();
  private final Set<String> used = new LinkedHashSet<>();
  private final Set<Integer> missing = new LinkedHashSet<>();
  private final Map<Span, List<Glyphs>> known = new HashMap<>();
  private final CharsetEncoder western = WESTERN.newEncoder();
  private final DrawnFonts drawn;

  Fonts(PDDocument document) {
    drawn = new DrawnFonts(document, resources);
  }

  List<Glyphs> glyphsOf(Span word, boolean rightToLeft) {
    return rightToLeft && !word.text().isBlank()
        ? shaped(word, true)
        : known.computeIfAbsent(
            word, _ -> isWestern(word.text()) ? List.of(standard(word)) : shaped(word, false));
  }

  /** The pages' fonts. It refuses if any text had a character that no font covers. */
  COSDictionary finish() throws IOException {
    if (!missing.isEmpty()) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "No font on this device covers "
              + missing.stream().limit(NAMED_CHARACTERS).map(Fonts::describe).collect(joining(", "))
              + (missing.size() > NAMED_CHARACTERS ? " and more" : "")
              + ", so nothing was written.",
          "Leave them out, write a .docx, or have the owner install a font such as Noto.");
    }
    drawn.finish();
    return resources;
  }

  String names() {
    return String.join(", ", used);
  }

  private static String describe(int letter) {
    return (Character.isISOControl(letter) ? "" : Character.toString(letter) + " ")
        + "(U+%04X)".formatted(letter);
  }

  private boolean isWestern(String text) {
    return western.canEncode(text) && text.chars().noneMatch(Character::isISOControl);
  }

  private Glyphs standard(Span word) {
    String family = word.has(Span.Mark.CODE) ? "Courier" : "Helvetica";
    String style =
        (word.has(Span.Mark.BOLD) ? "Bold" : "") + (word.has(Span.Mark.ITALIC) ? "Oblique" : "");
    String name = style.isEmpty() ? family : family + "-" + style;
    PDType1Font font =
        standard.computeIfAbsent(
            name, _ -> new PDType1Font(Standard14Fonts.getMappedFontName(name)));
    resources.setItem(name, font);
    used.add(family);
    byte[] codes = word.text().getBytes(WESTERN);
    double width = 0;
    try {
      for (byte code : codes) {
        width += font.getWidth(Byte.toUnsignedInt(code)) / DrawnFonts.EM;
      }
    } catch (IOException broken) {
      throw new UncheckedIOException(broken);
    }
    return new Glyphs(name, HexFormat.of().formatHex(codes), width);
  }

  /** A word stays in one font if any has all of it, since its letters may join. */
  private List<Glyphs> shaped(Span word, boolean rightToLeft) {
    var glyphs = new ArrayList<Glyphs>();
    for (String rest = word.text(); !rest.isEmpty(); ) {
      InstalledFonts.Choice choice = InstalledFonts.choose(word.saying(rest));
      if (choice == null) {
        missing.add(rest.codePointAt(0));
        rest = rest.substring(rest.offsetByCodePoints(0, 1));
      } else {
        used.add(choice.font().getFamily(Locale.ROOT));
        glyphs.addAll(
            rightToLeft ? 0 : glyphs.size(),
            drawn.glyphsOf(choice.font(), rest.substring(0, choice.length()), rightToLeft));
        rest = rest.substring(choice.length());
      }
    }
    return glyphs;
  }
}
