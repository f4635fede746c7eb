package dev.fleetbridge.device.documents.word;

import dev.fleetbridge.device.documents.markdown.Block;
import dev.fleetbridge.device.documents.markdown.ColumnWidths;
import dev.fleetbridge.device.documents.markdown.Span;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.protocol.Names;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.text.Bidi;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets blocks as a Word file, with real heading styles, lists and tables. */
public final class WordWriter {
  /** Between the margins of an A4 page, in twentieths of a point. */
  private static final int TEXT_WIDTH = 9298;

  private static final int LETTER_WIDTH = 125;
  private static final int CELL_PADDING = 260;

  private final WordParts parts = new WordParts();
  private final Writer xml = new StringWriter();

  private WordWriter() {}

  public static byte[] write(List<Block> blocks, @Nullable String title) throws IOException {
    var writer = new WordWriter();
    for (Block block : blocks) {
      writer.add(block);
    }
    return writer.parts.pack(blocks.isEmpty() ? "<w:p/>" : writer.xml.toString(), title);
  }

  private void add(Block block) throws IOException {
    switch (block) {
      case Block.Heading(int level, var spans) -> paragraph("Heading" + level, "", "", spans);
      case Block.Paragraph text -> paragraph(text);
      case Block.Code(var lines, int depth) ->
          paragraph("Code", "", indent(depth), List.of(Span.plain(String.join("\n", lines))));
      case Block.Table table -> table(table);
      case Block.Rule _ -> paragraph("Rule", "", "", List.of());
    }
  }

  private void paragraph(Block.Paragraph text) throws IOException {
    Block.Marker marker = text.marker();
    String style = text.quoted() ? "Quote" : marker != null ? "ListParagraph" : "Normal";
    if (marker == null) {
      paragraph(style, "", indent(text.depth()), text.spans());
    } else {
      parts.declareList(marker, text.depth() - 1);
      String numbering =
          "<w:numPr><w:ilvl w:val=\"%d\"/><w:numId w:val=\"%d\"/></w:numPr>"
              .formatted(text.depth() - 1, marker.list());
      paragraph(style, numbering, "", text.spans());
    }
  }

  private static String indent(int depth) {
    return depth == 0 ? "" : "<w:ind w:left=\"%d\"/>".formatted(WordParts.indentOf(depth));
  }

  /** Word insists on the order of the properties: style, numbering, direction, then layout. */
  private void paragraph(String style, String numbering, String layout, List<Span> spans)
      throws IOException {
    boolean rightToLeft = Span.readsRightToLeft(spans);
    xml.write("<w:p><w:pPr><w:pStyle w:val=\"" + style + "\"/>" + numbering);
    xml.write((rightToLeft ? "<w:bidi/>" : "") + layout + "</w:pPr>");
    for (Span span : spans) {
      String link = span.link();
      xml.write(link == null ? "" : "<w:hyperlink r:id=\"" + parts.declareLink(link) + "\">");
      var directions =
          new Bidi(
              span.text(),
              rightToLeft ? Bidi.DIRECTION_RIGHT_TO_LEFT : Bidi.DIRECTION_LEFT_TO_RIGHT);
      for (int i = 0; i < directions.getRunCount(); i++) {
        String text = span.text().substring(directions.getRunStart(i), directions.getRunLimit(i));
        run(span.saying(text), directions.getRunLevel(i) % 2 == 1);
      }
      xml.write(link == null ? "" : "</w:hyperlink>");
    }
    xml.write("</w:p>");
  }

  private void run(Span span, boolean rightToLeft) throws IOException {
    String style = span.link() != null ? "Hyperlink" : span.has(Span.Mark.CODE) ? "InlineCode" : "";
    String properties =
        (style.isEmpty() ? "" : "<w:rStyle w:val=\"" + style + "\"/>")
            + (span.has(Span.Mark.BOLD) ? "<w:b/><w:bCs/>" : "")
            + (span.has(Span.Mark.ITALIC) ? "<w:i/><w:iCs/>" : "")
            + (span.has(Span.Mark.STRUCK) ? "<w:strike/>" : "")
            + (rightToLeft ? "<w:rtl/>" : "");
    xml.write(properties.isEmpty() ? "<w:r>" : "<w:r><w:rPr>" + properties + "</w:rPr>");
    for (Element content : Runs.contentOf(span.text(), new Element("w", "r"))) {
      content.writeTo(xml);
    }
    xml.write("</w:r>");
  }

  private void table(Block.Table table) throws IOException {
    double[] widths =
        ColumnWidths.of(
            table, TEXT_WIDTH, cell -> Span.textOf(cell).length() * LETTER_WIDTH + CELL_PADDING);
    xml.write("<w:tbl><w:tblPr><w:tblStyle w:val=\"Table\"/><w:tblW w:w=\"5000\" w:type=\"pct\"/>");
    xml.write("<w:tblLook w:val=\"0620\" w:firstRow=\"1\"/></w:tblPr><w:tblGrid>");
    for (double width : widths) {
      xml.write("<w:gridCol w:w=\"" + (int) width + "\"/>");
    }
    xml.write("</w:tblGrid>");
    for (int row = 0; row < table.rows().size(); row++) {
      xml.write(row == 0 ? "<w:tr><w:trPr><w:tblHeader/></w:trPr>" : "<w:tr>");
      for (int i = 0; i < widths.length; i++) {
        xml.write("<w:tc><w:tcPr><w:tcW w:w=\"" + (int) widths[i] + "\" w:type=\"dxa\"/></w:tcPr>");
        String alignment = "<w:jc w:val=\"" + Names.of(table.columns().get(i)) + "\"/>";
        paragraph(
            row == 0 ? "TableHeading" : "TableText", "", alignment, table.rows().get(row).get(i));
        xml.write("</w:tc>");
      }
      xml.write("</w:tr>");
    }
    xml.write("</w:tbl>");
    // Word would join this table to one that follows it directly.
    paragraph("AfterTable", "", "", List.of());
  }
}
