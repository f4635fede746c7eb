package dev.fleetbridge.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;

/** Seeded documents of real size. Each part starts with a mark that a reply can be checked for. */
public final class OfficeFiles {
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";
  private static final List<String> WORDS =
      List.of(
          "the of and to in report quarter supplier delivery agreed amount within period shall notice services"
              .split(" "));
  private static final int LINES_PER_PAGE = 45;
  private static final int PARAGRAPHS_PER_PAGE = 8;

  private final Random random;

  public OfficeFiles(long seed) {
    random = new Random(seed);
  }

  public static String mark(int number) {
    return "Mark" + number + "x";
  }

  /** About 500 words a page, in an embedded font. */
  public byte[] pdf(int pages) throws IOException {
    try (var document = new PDDocument();
        InputStream face =
            PDDocument.class.getResourceAsStream(
                "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf")) {
      PDFont font = PDType0Font.load(document, face);
      for (int number = 1; number <= pages; number++) {
        var page = new PDPage();
        document.addPage(page);
        try (var text = new PDPageContentStream(document, page)) {
          text.beginText();
          text.setFont(font, 10);
          text.newLineAtOffset(72, 720);
          for (int line = 0; line < LINES_PER_PAGE; line++) {
            text.showText((line == 0 ? mark(number) + " " : "") + words(11));
            text.newLineAtOffset(0, -14);
          }
          text.endText();
        }
      }
      var bytes = new ByteArrayOutputStream();
      document.save(bytes);
      return bytes.toByteArray();
    }
  }

  /** A heading and about 500 words a page, in runs as short as Word leaves them. */
  public byte[] docx(int pages) throws IOException {
    var body = new StringBuilder();
    for (int page = 1; page <= pages; page++) {
      body.append(
          "<w:p><w:pPr><w:pStyle w:val=\"Heading1\"/></w:pPr><w:r><w:t>"
              + mark(page)
              + "</w:t></w:r></w:p>");
      for (int paragraph = 0; paragraph < PARAGRAPHS_PER_PAGE; paragraph++) {
        body.append("<w:p w:rsidR=\"00A1B2C3\"><w:pPr><w:spacing w:after=\"120\"/></w:pPr>");
        for (int run = 0; run < 5; run++) {
          body.append("<w:r w:rsidRPr=\"00D4E5F6\"><w:rPr>").append(run == 2 ? "<w:b/>" : "");
          body.append("<w:lang w:val=\"en-GB\"/></w:rPr><w:t xml:space=\"preserve\">")
              .append(words(12))
              .append(" </w:t></w:r>");
        }
        body.append("</w:p>");
      }
    }
    return zip(
        "word/document.xml",
        "wordprocessingml.document",
        Map.of(
            "word/document.xml",
            "<w:document xmlns:w=\""
                + SCHEMAS
                + "wordprocessingml/2006/main\"><w:body>"
                + body
                + "</w:body></w:document>"));
  }

  /** Six columns: a text of its own, a common word, and four numbers. */
  public byte[] xlsx(int rows) throws IOException {
    var strings = new StringBuilder();
    WORDS.forEach(word -> strings.append("<si><t>").append(word).append("</t></si>"));
    var cells = new StringBuilder();
    for (int row = 1; row <= rows; row++) {
      strings.append("<si><t>").append(mark(row)).append("</t></si>");
      cells.append(
          "<row r=\"%1$d\"><c r=\"A%1$d\" t=\"s\"><v>%2$d</v></c><c r=\"B%1$d\" t=\"s\"><v>%3$d</v></c>"
              .formatted(row, WORDS.size() + row - 1, random.nextInt(WORDS.size())));
      for (char column = 'C'; column <= 'F'; column++) {
        cells.append(
            "<c r=\"" + column + row + "\"><v>" + random.nextInt(1_000_000) / 100.0 + "</v></c>");
      }
      cells.append("</row>");
    }
    String space = " xmlns=\"" + SCHEMAS + "spreadsheetml/2006/main\"";
    return zip(
        "xl/workbook.xml",
        "spreadsheetml.sheet",
        Map.of(
            "xl/workbook.xml",
                "<workbook"
                    + space
                    + " xmlns:r=\""
                    + LINKS
                    + "\"><sheets><sheet name=\"Data\" sheetId=\"1\" r:id=\"worksheet\"/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
                links(
                    link("worksheet", "worksheets/sheet1.xml")
                        + link("sharedStrings", "sharedStrings.xml")),
            "xl/sharedStrings.xml", "<sst" + space + ">" + strings + "</sst>",
            "xl/worksheets/sheet1.xml",
                "<worksheet" + space + "><sheetData>" + cells + "</sheetData></worksheet>"));
  }

  private String words(int count) {
    return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(" "));
  }

  private static String link(String type, String target) {
    return "<Relationship Id=\"%1$s\" Type=\"%2$s/%1$s\" Target=\"%3$s\"/>"
        .formatted(type, LINKS, target);
  }

  private static String links(String all) {
    return "<Relationships xmlns=\""
        + SCHEMAS
        + "package/2006/relationships\">"
        + all
        + "</Relationships>";
  }

  private static byte[] zip(String main, String type, Map<String, String> given)
      throws IOException {
    var parts = new TreeMap<>(given);
    parts.put("_rels/.rels", links(link("officeDocument", main)));
    parts.put(
        "[Content_Types].xml",
        "<Types xmlns=\"%spackage/2006/content-types\"><Override PartName=\"/%s\" ContentType=\"application/vnd.openxmlformats-officedocument.%s.main+xml\"/></Types>"
            .formatted(SCHEMAS, main, type));
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (var part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
