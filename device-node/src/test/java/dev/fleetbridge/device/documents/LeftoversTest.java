package dev.fleetbridge.device.documents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.interactive.form.PDField;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change takes out of a file all that it removes, and nothing else. */
class LeftoversTest {
  @AutoClose private static Desk desk;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    desk = new Desk(folder, "");
  }

  @Test
  void the_text_of_an_overwritten_or_cleared_cell_leaves_the_file_unless_another_cell_has_it()
      throws IOException {
    String cell = "<c t='s'><v>%d</v></c>";
    workbook(
        "texts.xlsx",
        "",
        cell.repeat(4).formatted(0, 1, 2, 3),
        cell.formatted(2),
        "<si><t>Overwritten</t></si><si><r><t>Cleared</t></r></si><si><t>Twice</t></si><si><t>Last</t></si>");

    desk.writeCells("texts.xlsx", "A1", "[['New', null, 3]]").text();

    assertThat(desk.parts("texts.xlsx").toString()).doesNotContain("Overwritten", "Cleared");
    assertThat(desk.rows("texts.xlsx")).containsExactly("New||3|Last");
    assertThat(desk.rows("texts.xlsx", "sheet", "Other's")).containsExactly("Twice");
  }

  @Test
  void a_formula_that_cannot_be_parsed_keeps_its_value_until_a_cell_that_it_reads_changes()
      throws IOException {
    String let = "_xlfn.LET(_xlpm.x,%s,_xlpm.x*1.5E+3)";
    List<String> formulas =
        List.of(
            let.formatted("B1"),
            "[1]Rates!A1*$B$1&amp;\"A1\"&amp;#N/A",
            let.formatted("SUM('Other''s'!A:A,B1)"),
            "Again(1)",
            "C1+1",
            let.formatted("INDIRECT(\"B1\")"));
    workbook(
        "new.xlsx",
        "<definedName name='Again'>_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n,Again(0),First!$B$1))</definedName>",
        "<c><v>1</v></c><c><v>2</v></c>"
            + IntStream.range(0, formulas.size())
                .mapToObj(n -> "<c><f>%s</f><v>%d</v></c>".formatted(formulas.get(n), n))
                .collect(joining()),
        "",
        "");

    assertThat(desk.writeCells("new.xlsx", "A1", "[[7]]").json().path("uncalculated").asInt())
        .isEqualTo(1);
    assertThat(desk.rows("new.xlsx", "cell_range", "A1:G1")).containsExactly("7|2|0|1|2|3|4");

    assertThat(desk.writeCells("new.xlsx", "B1", "[[8]]").json().path("uncalculated").asInt())
        .isEqualTo(formulas.size());
  }

  @Test
  void a_deleted_page_takes_its_form_values_tags_and_drawings_with_it() throws IOException {
    String page = "<</Type/Page/Parent 2 0 R/Contents %d 0 R/Annots[%d 0 R %d 0 R]>>";
    String widget = "<</Subtype/Widget/Rect[0 0 9 9]/Parent %d 0 R>>";
    String drawing = "/Subtype/Form/BBox[0 0 99 99]";
    pdf(
        "form.pdf",
        "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[7 0 R 8 0 R 9 0 R]/CO[7 0 R]/XFA 17 0 R>>"
            + "/StructTreeRoot<</K<</S/Sect/Pg 3 0 R/K[18 0 R<</S/P/Pg 4 0 R/K 0/Alt(Kept tag)>>]>>"
            + "/ParentTree<</Nums[0[18 0 R]]>>>>>>",
        "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 99 99]"
            + "/Resources<</XObject<</Own 14 0 R/Outer 15 0 R/Inner 16 0 R>>>>>>",
        page.formatted(5, 10, 11),
        page.formatted(6, 12, 13),
        stream("", "/Own Do /Inner Do"),
        stream("", "/Outer Do"),
        "<</FT/Tx/T(salary)/V(Secret value)/Kids[10 0 R]>>",
        "<</FT/Tx/T(both)/V(Kept on both)/Kids[11 0 R 12 0 R]>>",
        "<</FT/Tx/T(second)/V(Kept value)/Kids[13 0 R]>>",
        widget.formatted(7),
        widget.formatted(8),
        widget.formatted(8),
        widget.formatted(9),
        stream(drawing, "% Secret drawing"),
        stream(drawing, "/Inner Do"),
        stream(drawing, "% Kept drawing"),
        stream("", "<salary>Secret copy</salary>"),
        "<</S/P/K 0/ActualText(Secret tag)>>");

    desk.call("edit_pdf", "form.pdf", "rotate_pages", "1").text();
    assertThat(everythingIn("form.pdf"))
        .contains("Secret value", "Secret drawing", "Secret copy", "Secret tag");

    desk.call("edit_pdf", "form.pdf", "delete_pages", "1").text();
    assertThat(everythingIn("form.pdf"))
        .contains("Kept on both", "Kept value", "Kept drawing", "Kept tag")
        .doesNotContain("Secret");
    try (PDDocument left = Loader.loadPDF(desk.file("form.pdf").toFile())) {
      assertThat(left.getDocumentCatalog().getAcroForm(null).getFields())
          .extracting(PDField::getPartialName)
          .containsExactly("both", "second");
    }
  }

  /** Two sheets of one row each, as Excel stores them. */
  private static void workbook(String name, String names, String first, String second, String texts)
      throws IOException {
    String link = "<Relationship Id='%1$s' Type='x/%2$s' Target='%1$s.xml'/>";
    String sheet = "<worksheet><sheetData><row>%s</row></sheetData></worksheet>";
    desk.writeCells(name, "A1", "[[0]]").text();
    Map<String, String> parts =
        Map.of(
            "xl/workbook.xml",
            """
            <workbook xmlns:r='r'><sheets><sheet name='First' r:id='a'/><sheet name="Other's" r:id='b'/>\
            </sheets><definedNames>%s</definedNames></workbook>"""
                .formatted(names),
            "xl/_rels/workbook.xml.rels",
            "<Relationships>"
                + link.formatted("a", "worksheet")
                + link.formatted("b", "worksheet")
                + link.formatted("texts", "sharedStrings")
                + "</Relationships>",
            "xl/a.xml",
            sheet.formatted(first),
            "xl/b.xml",
            sheet.formatted(second),
            "xl/texts.xml",
            "<sst>" + texts + "</sst>");
    for (var part : parts.entrySet()) {
      desk.copyChanging(name, name, part.getKey(), _ -> part.getValue());
    }
  }

  /** The objects are numbered from 1. */
  private static void pdf(String name, String... objects) throws IOException {
    var file = new StringBuilder("%PDF-1.7\n");
    var index = new StringBuilder("xref\n0 " + (objects.length + 1) + "\n0000000000 65535 f \n");
    for (int i = 0; i < objects.length; i++) {
      index.append("%010d 00000 n \n".formatted(file.length()));
      file.append(i + 1).append(" 0 obj\n").append(objects[i]).append("\nendobj\n");
    }
    String trailer =
        "trailer\n<</Size "
            + (objects.length + 1)
            + "/Root 1 0 R>>\nstartxref\n"
            + file.length()
            + "\n%%EOF\n";
    Files.writeString(desk.file(name), file.append(index).append(trailer));
  }

  private static String stream(String keys, String content) {
    return "<<" + keys + "/Length " + content.length() + ">>\nstream\n" + content + "\nendstream";
  }

  /** Each stream unpacked, which includes those that hold the other objects. */
  private static String everythingIn(String name) throws IOException {
    var all = new StringBuilder(Files.readString(desk.file(name), ISO_8859_1));
    try (PDDocument document = Loader.loadPDF(desk.file(name).toFile())) {
      for (var key : List.copyOf(document.getDocument().getXrefTable().keySet())) {
        if (document.getDocument().getObjectFromPool(key).getObject() instanceof COSStream stream) {
          try (InputStream plain = stream.createInputStream()) {
            all.append(new String(plain.readAllBytes(), ISO_8859_1));
          }
        }
      }
    }
    return all.toString();
  }
}
