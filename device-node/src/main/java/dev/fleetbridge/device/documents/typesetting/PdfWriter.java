package dev.fleetbridge.device.documents.typesetting;

import dev.fleetbridge.device.documents.markdown.Block;
import dev.fleetbridge.device.documents.markdown.Span;
import dev.fleetbridge.device.documents.pdf.Pdfs;
import dev.fleetbridge.device.documents.pdf.StandInFont;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDDocumentOutline;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDOutlineItem;
import org.apache.pdfbox.pdmodel.interactive.documentnavigation.outline.PDOutlineNode;
import org.jspecify.annotations.Nullable;

/** Sets blocks as a PDF, with page numbers, links and a bookmark for each heading. */
public final class PdfWriter {
  private static final double BODY_SIZE = 10.5;
  private static final double LEADING = 15;
  private static final double CODE_SIZE = 9;
  private static final double CODE_LEADING = 12;
  private static final double GAP = 8;
  private static final double INDENT = 22;
  private static final double QUOTE_INDENT = 13;
  private static final List<Double> HEADING_SIZES = List.of(21.0, 15.5, 12.5, 11.0, 10.5, 10.5);

  /** A PDF, and the names of its fonts. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  public record Written(byte[] bytes, String fonts) {}

  private final Fonts fonts;
  private final Canvas canvas;

  /** The latest bookmark of each level, under the outline itself at 0. */
  private final NavigableMap<Integer, PDOutlineNode> bookmarks = new TreeMap<>();

  private boolean inList;

  private PdfWriter(PDDocument document) {
    fonts = new Fonts(document);
    canvas = new Canvas(document, fonts);
    var outline = new PDDocumentOutline();
    document.getDocumentCatalog().setDocumentOutline(outline);
    bookmarks.put(0, outline);
  }

  public static Written write(List<Block> blocks, @Nullable String title) throws IOException {
    StandInFont.use();
    try (var document = new PDDocument()) {
      document.getDocumentInformation().setTitle(title);
      var writer = new PdfWriter(document);
      for (Block block : blocks) {
        writer.add(block);
      }
      writer.canvas.finish();
      return new Written(Pdfs.save(document), writer.fonts.names());
    }
  }

  private void add(Block block) throws IOException {
    boolean isItem = block instanceof Block.Paragraph text && text.marker() != null;
    canvas.skip(isItem && inList ? GAP / 4 : GAP);
    inList = isItem;
    switch (block) {
      case Block.Heading heading -> heading(heading);
      case Block.Paragraph text -> paragraph(text);
      case Block.Code code -> code(code);
      case Block.Table table -> {
        new TableSetter(table, canvas, fonts).set();
        canvas.skip(GAP / 2);
      }
      case Block.Rule _ -> {
        canvas.need(LEADING);
        canvas.fill(Canvas.Ink.RULE, 0, LEADING / 2, Canvas.WIDTH, 0.75);
        canvas.advance(LEADING);
      }
    }
  }

  private void heading(Block.Heading heading) throws IOException {
    double size = HEADING_SIZES.get(heading.level() - 1);
    double leading = size * 1.25;
    List<Line> lines = LineBreaker.lines(Span.bold(heading.spans()), fonts, size, Canvas.WIDTH);
    canvas.skip(size * 0.6);
    canvas.need(lines.size() * leading + GAP + 3 * LEADING); // It stays with what it heads.
    var bookmark = new PDOutlineItem();
    bookmark.setTitle(Span.textOf(heading.spans()));
    bookmark.setDestination(canvas.here());
    bookmarks.tailMap(heading.level()).clear();
    bookmarks.lastEntry().getValue().addLast(bookmark);
    bookmarks.put(heading.level(), bookmark);
    for (Line line : lines) {
      canvas.need(leading);
      write(line, Canvas.Ink.HEADING, 0, leading);
      canvas.advance(leading);
    }
  }

  private void paragraph(Block.Paragraph text) throws IOException {
    double indent = text.depth() * INDENT + (text.quoted() ? QUOTE_INDENT : 0);
    List<Line> lines = LineBreaker.lines(text.spans(), fonts, BODY_SIZE, Canvas.WIDTH - indent);
    Canvas.Ink ink = text.quoted() ? Canvas.Ink.MUTED : Canvas.Ink.TEXT;
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      // Neither its first line nor its last stands alone on a page.
      canvas.need(
          i + 1 < lines.size() && (i == 0 || i + 2 == lines.size()) ? 2 * LEADING : LEADING);
      if (text.quoted()) {
        canvas.fill(Canvas.Ink.RULE, line.rightToLeft() ? Canvas.WIDTH - 2 : 0, 0, 2, LEADING);
      }
      Block.Marker marker = text.marker();
      if (i == 0 && marker != null) {
        String label =
            marker.number() != null ? marker.number() + "." : text.depth() % 2 == 1 ? "•" : "–";
        Line set =
            LineBreaker.lines(List.of(Span.plain(label)), fonts, BODY_SIZE, Canvas.WIDTH)
                .getFirst();
        write(
            new Line(set.words(), BODY_SIZE, line.rightToLeft()),
            ink,
            indent - set.width() - 6,
            LEADING);
      }
      write(line, ink, indent, LEADING);
      canvas.advance(LEADING);
    }
  }

  private void code(Block.Code code) throws IOException {
    double indent = code.depth() * INDENT;
    double width = Canvas.WIDTH - indent;
    Span text = Span.plain(String.join("\n", code.lines())).with(Span.Mark.CODE);
    canvas.need(2 * CODE_LEADING + GAP);
    shade(indent, GAP / 2);
    for (Line line : LineBreaker.lines(List.of(text), fonts, CODE_SIZE, width - 2 * GAP)) {
      canvas.need(CODE_LEADING);
      shade(indent, CODE_LEADING);
      canvas.write(line, Canvas.Ink.TEXT, indent + GAP, -CODE_LEADING, CODE_LEADING);
    }
    shade(indent, GAP / 2);
  }

  /** Bands overlap a little, or viewers show seams between them. */
  private void shade(double indent, double height) {
    canvas.fill(Canvas.Ink.CODE_GROUND, indent, 0, Canvas.WIDTH - indent, height + 0.5);
    canvas.advance(height);
  }

  private void write(Line line, Canvas.Ink ink, double indent, double leading) {
    canvas.write(
        line, ink, line.rightToLeft() ? Canvas.WIDTH - indent - line.width() : indent, 0, leading);
  }
}
