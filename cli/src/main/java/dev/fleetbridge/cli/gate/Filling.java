package dev.fleetbridge.cli.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.documents.EditDocument;
import dev.fleetbridge.protocol.tools.documents.WriteSpreadsheet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * What the yard's files hold while a tool is tried, since a document tool opens nothing else. Each
 * keeps its text readable in its bytes, so that a secret is seen wherever they are carried.
 */
enum Filling {
  TXT,
  PDF,
  DOCX,
  XLSX;

  private static final String LINK =
      "<Relationships><Relationship Id='r' Type='/%s' Target='%s'/></Relationships>";

  static Filling of(ToolSpec tool) {
    if (tool.toolset() != Toolset.DOCUMENTS) {
      return TXT;
    }
    return tool.type().equals(EditDocument.class)
        ? DOCX
        : tool.type().equals(WriteSpreadsheet.class) ? XLSX : PDF;
  }

  byte[] holding(String text) throws IOException {
    return switch (this) {
      case TXT -> text.getBytes(UTF_8);
      case PDF -> page("BT /F 9 Tf (" + text.strip() + ") Tj ET").getBytes(UTF_8);
      case DOCX ->
          office(
              Map.of(
                  "main.xml",
                  "<document><body><p><r><t>" + text + "</t></r></p></body></document>"));
      case XLSX ->
          office(
              Map.of(
                  "main.xml",
                  "<workbook xmlns:r='r'><sheets><sheet name='S' r:id='r'/></sheets></workbook>",
                  "_rels/main.xml.rels",
                  LINK.formatted("worksheet", "sheet.xml"),
                  "sheet.xml",
                  "<worksheet><sheetData><row><c><is><t>"
                      + text
                      + "</t></is></c></row></sheetData></worksheet>"));
    };
  }

  private static String page(String drawing) {
    return """
      %%PDF-1.4
      1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
      2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
      3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
        /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
      4 0 obj <</Length %d>> stream
      %s
      endstream endobj
      trailer <</Root 1 0 R>>
      %%%%EOF
      """
        .formatted(drawing.length(), drawing);
  }

  private static byte[] office(Map<String, String> parts) throws IOException {
    var all = new HashMap<>(parts);
    all.put("_rels/.rels", LINK.formatted("officeDocument", "main.xml"));
    all.put("[Content_Types].xml", "<Types/>");
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      zip.setLevel(0);
      for (var part : all.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
