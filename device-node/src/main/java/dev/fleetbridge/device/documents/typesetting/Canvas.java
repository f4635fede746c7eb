package dev.fleetbridge.device.documents.typesetting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.markdown.Span;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDResources;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionURI;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationLink;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.destination.PDDestination;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.destination.PDPageXYZDestination;

/** A4 pages that are filled from the top. Lengths are in points. */
final class Canvas {
  static final double MARGIN = 65;
  static final double WIDTH = PDRectangle.A4.getWidth() - 2 * MARGIN;
  static final double HEIGHT = PDRectangle.A4.getHeight() - 2 * MARGIN;

  /** The colours of the Word styles. */
  enum Ink {
    TEXT(0x000000),
    HEADING(0x1F3554),
    MUTED(0x555F6D),
    LINK(0x0B5CAD),
    RULE(0xC5CCD6),
    CODE_GROUND(0xF3F5F8),
    HEADER_GROUND(0xE9EEF5);

    private final String instruction;

    Ink(int rgb) {
      instruction =
          numbers((rgb >> 16) / 255.0, (rgb >> 8 & 0xFF) / 255.0, (rgb & 0xFF) / 255.0) + "rg\n";
    }
  }

  private static final double FOOTER_SIZE = 8.5;

  private final PDDocument document;
  private final Fonts fonts;
  private final PDResources resources = new PDResources();
  private final StringBuilder drawing = new StringBuilder();
  private final List<PDAnnotation> links = new ArrayList<>();
  private PDPage page = new PDPage(PDRectangle.A4);

  /** How far down the page the next thing goes, from the top margin. */
  private double filled;

  Canvas(PDDocument document, Fonts fonts) {
    this.document = document;
    this.fonts = fonts;
  }

  static COSStream stream(PDDocument document, String instructions) throws IOException {
    return new PDStream(
            document,
            new ByteArrayInputStream(instructions.getBytes(ISO_8859_1)),
            COSName.FLATE_DECODE)
        .getCOSObject();
  }

  double left() {
    return HEIGHT - filled;
  }

  void advance(double height) {
    filled += height;
  }

  /** Space that is left out at the top of a page. */
  void skip(double height) {
    filled += filled == 0 ? 0 : height;
  }

  /** Turns the page unless this much is left of it, and says whether it did. */
  boolean need(double height) throws IOException {
    boolean turns = height > left() && filled > 0;
    if (turns) {
      endPage();
    }
    return turns;
  }

  /** A rectangle, whose top is this far below the current place. */
  void fill(Ink ink, double x, double down, double width, double height) {
    drawing
        .append(ink.instruction)
        .append(numbers(MARGIN + x, yOf(down + height), width, height))
        .append("re f\n");
  }

  /** A line of text, in the middle of a band of this height. */
  void write(Line line, Ink ink, double x, double down, double height) {
    double size = line.size();
    double baseline = down + height / 2 + size * 0.35;
    var text = new StringBuilder("BT ").append(numbers(MARGIN + x, yOf(baseline))).append("Td\n");
    String font = "";
    Ink current = null;
    double at = x;
    for (Line.Word word : line.words()) {
      Ink own = word.span().link() == null ? ink : Ink.LINK;
      text.append(own == current ? "" : own.instruction);
      current = own;
      for (Glyphs glyphs : word.glyphs()) {
        text.append(
            glyphs.font().equals(font) ? "" : "/" + glyphs.font() + " " + numbers(size) + "Tf ");
        text.append('<').append(glyphs.codes()).append(">Tj\n");
        font = glyphs.font();
      }
      decorate(word.span(), own, at, baseline, word.width() * size, size);
      at += word.width() * size;
    }
    drawing.append(text).append("ET\n");
  }

  PDDestination here() {
    var place = new PDPageXYZDestination();
    place.setPage(page);
    place.setTop((int) yOf(0));
    return place;
  }

  void finish() throws IOException {
    endPage();
    resources.getCOSObject().setItem(COSName.FONT, fonts.finish());
  }

  private void decorate(Span span, Ink ink, double x, double baseline, double width, double size) {
    if (span.has(Span.Mark.CODE)) {
      fill(Ink.CODE_GROUND, x, baseline - size * 0.85, width, size * 1.1);
    }
    if (span.has(Span.Mark.STRUCK)) {
      fill(ink, x, baseline - size * 0.3, width, size / 18);
    }
    if (span.link() != null) {
      fill(ink, x, baseline + size * 0.12, width, size / 22);
      var action = new PDActionURI();
      action.setURI(span.link());
      var link = new PDAnnotationLink();
      link.setAction(action);
      link.setBorder(COSArray.ofCOSIntegers(List.of(0, 0, 0)));
      link.setRectangle(
          new PDRectangle(
              (float) (MARGIN + x),
              (float) yOf(baseline + size / 4),
              (float) width,
              (float) (size * 1.2)));
      links.add(link);
    }
  }

  private void endPage() throws IOException {
    Line number =
        LineBreaker.lines(
                List.of(Span.plain("" + (document.getNumberOfPages() + 1))),
                fonts,
                FOOTER_SIZE,
                WIDTH)
            .getFirst();
    write(number, Ink.MUTED, (WIDTH - number.width()) / 2, left(), MARGIN);
    page.getCOSObject().setItem(COSName.CONTENTS, stream(document, drawing.toString()));
    page.setResources(resources);
    page.setAnnotations(List.copyOf(links));
    document.addPage(page);
    page = new PDPage(PDRectangle.A4);
    drawing.setLength(0);
    links.clear();
    filled = 0;
  }

  private double yOf(double down) {
    return MARGIN + left() - down;
  }

  private static String numbers(double... values) {
    return Arrays.stream(values)
        .mapToObj(value -> BigDecimal.valueOf(Math.round(value * 100), 2) + " ")
        .collect(joining());
  }
}
