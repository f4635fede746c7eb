package dev.fleetbridge.device.documents.typesetting;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.util.Objects.requireNonNullElse;

import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.awt.font.GlyphVector;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.awt.geom.PathIterator;
import java.io.IOException;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSInteger;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.util.Matrix;

/**
 * Embeds shaped text as Type 3 fonts, whose glyphs are plain outlines. That works for every kind of
 * font file, and lets a whole syllable or ligature be one glyph that knows its letters, so that the
 * text can still be searched and copied.
 */
final class DrawnFonts {
  static final double EM = 1000;
  static final FontRenderContext EXACT = new FontRenderContext(null, true, true);

  private static final int GLYPHS_PER_FONT = 100;

  /** Past 32, the code that word spacing applies to. */
  private static final int FIRST_CODE = 33;

  private record Cluster(String letters, String outline, long width) {}

  private final PDDocument document;
  private final COSDictionary resources;
  private final Map<Cluster, Integer> numbers = new LinkedHashMap<>();

  DrawnFonts(PDDocument document, COSDictionary resources) {
    this.document = document;
    this.resources = resources;
  }

  List<Glyphs> glyphsOf(Font font, String text, boolean rightToLeft) {
    GlyphVector shaped =
        font.layoutGlyphVector(
            EXACT,
            text.toCharArray(),
            0,
            text.length(),
            rightToLeft ? Font.LAYOUT_RIGHT_TO_LEFT : Font.LAYOUT_LEFT_TO_RIGHT);
    BreakIterator letters = BreakIterator.getCharacterInstance(Locale.ROOT);
    letters.setText(text);
    var byStart = new TreeMap<Integer, List<Integer>>();
    for (int i = 0; i < shaped.getNumGlyphs(); i++) {
      int at = shaped.getGlyphCharIndex(i);
      if (!shaped.getGlyphVisualBounds(i).getBounds2D().isEmpty()
          || shaped.getGlyphMetrics(i).getAdvanceX() > 0) {
        byStart
            .computeIfAbsent(
                byStart.isEmpty() && !rightToLeft
                    ? 0
                    : letters.preceding(text.offsetByCodePoints(at, 1)),
                _ -> new ArrayList<>())
            .add(i);
      }
    }
    var glyphs = new ArrayList<Glyphs>();
    double pen = 0;
    for (var cluster : (rightToLeft ? byStart.descendingMap() : byStart).entrySet()) {
      var outline = new Path2D.Float();
      double width = 0;
      for (int glyph : cluster.getValue()) {
        outline.append(shaped.getGlyphOutline(glyph), false);
        width += shaped.getGlyphMetrics(glyph).getAdvanceX();
      }
      String said =
          text.substring(
              cluster.getKey(),
              requireNonNullElse(byStart.higherKey(cluster.getKey()), text.length()));
      int number =
          numbers.computeIfAbsent(
              new Cluster(said, instructions(outline, pen), Math.round(width)),
              _ -> numbers.size());
      glyphs.add(
          new Glyphs(
              "Drawn" + number / GLYPHS_PER_FONT,
              "%02x".formatted(FIRST_CODE + number % GLYPHS_PER_FONT),
              Math.round(width) / EM));
      pen += width;
    }
    return glyphs;
  }

  void finish() throws IOException {
    List<Cluster> all = List.copyOf(numbers.keySet());
    for (int from = 0; from < all.size(); from += GLYPHS_PER_FONT) {
      resources.setItem(
          "Drawn" + from / GLYPHS_PER_FONT,
          fontOf(all.subList(from, Math.min(all.size(), from + GLYPHS_PER_FONT))));
    }
  }

  private COSDictionary fontOf(List<Cluster> clusters) throws IOException {
    var procedures = new COSDictionary();
    var widths = new COSArray();
    var names = new COSArray(List.of(COSInteger.get(FIRST_CODE)));
    var letters = new StringBuilder();
    for (int i = 0; i < clusters.size(); i++) {
      Cluster cluster = clusters.get(i);
      procedures.setItem(
          "g" + i, Canvas.stream(document, cluster.width + " 0 d0\n" + cluster.outline));
      names.add(COSName.getPDFName("g" + i));
      widths.add(COSInteger.get(cluster.width));
      letters.append(
          "<%02x> <%s>\n"
              .formatted(
                  FIRST_CODE + i, HexFormat.of().formatHex(cluster.letters.getBytes(UTF_16BE))));
    }
    var encoding = new COSDictionary();
    encoding.setItem(COSName.DIFFERENCES, names);
    var font = new COSDictionary();
    font.setItem(COSName.TYPE, COSName.FONT);
    font.setItem(COSName.SUBTYPE, COSName.TYPE3);
    font.setItem(COSName.FONT_BBOX, new PDRectangle(-500, -500, 3500, 2000));
    font.setItem(
        COSName.FONT_MATRIX,
        Matrix.getScaleInstance((float) (1 / EM), (float) (1 / EM)).toCOSArray());
    font.setItem(COSName.CHAR_PROCS, procedures);
    font.setItem(COSName.ENCODING, encoding);
    font.setInt(COSName.FIRST_CHAR, FIRST_CODE);
    font.setInt(COSName.LAST_CHAR, FIRST_CODE + clusters.size() - 1);
    font.setItem(COSName.WIDTHS, widths);
    font.setItem(
        COSName.TO_UNICODE,
        Canvas.stream(
            document,
            """
            /CIDInit /ProcSet findresource begin 12 dict begin begincmap
            /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
            /CMapName /Adobe-Identity-UCS def /CMapType 2 def
            1 begincodespacerange <00> <ff> endcodespacerange
            %d beginbfchar
            %sendbfchar
            endcmap CMapName currentdict /CMap defineresource pop end end
            """
                .formatted(clusters.size(), letters)));
    return font;
  }

  /** Java's y runs down and a PDF's up, and a PDF has only cubic curves. */
  private static String instructions(Path2D outline, double pen) {
    var text = new StringBuilder();
    double[] at = new double[6];
    double x = 0;
    double y = 0;
    for (PathIterator path = outline.getPathIterator(new AffineTransform(1, 0, 0, -1, -pen, 0));
        !path.isDone();
        path.next()) {
      int kind = path.currentSegment(at);
      double[] points =
          switch (kind) {
            case PathIterator.SEG_CLOSE -> new double[0];
            case PathIterator.SEG_CUBICTO -> at;
            case PathIterator.SEG_QUADTO ->
                new double[] {
                  (x + 2 * at[0]) / 3,
                  (y + 2 * at[1]) / 3,
                  (at[2] + 2 * at[0]) / 3,
                  (at[3] + 2 * at[1]) / 3,
                  at[2],
                  at[3]
                };
            default -> new double[] {at[0], at[1]};
          };
      Arrays.stream(points).forEach(point -> text.append(Math.round(point)).append(' '));
      text.append(
          kind == PathIterator.SEG_MOVETO
              ? "m\n"
              : points.length == 2 ? "l\n" : points.length == 0 ? "h\n" : "c\n");
      if (points.length > 0) {
        x = points[points.length - 2];
        y = points[points.length - 1];
      }
    }
    return text.isEmpty() ? "" : text + "f";
  }
}
