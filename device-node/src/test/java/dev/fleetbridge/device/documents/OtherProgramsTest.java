package dev.fleetbridge.device.documents;

import static dev.fleetbridge.device.documents.Desk.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.ErrorCode;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files from Python's libraries and LibreOffice, and what LibreOffice and Poppler make of ours. */
@Tag("heavy")
class OtherProgramsTest {
  private static final String AS_SHOWN = "csv:Text - txt - csv (StarCalc):124,,76";

  private static Desk desk;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    desk = new Desk(folder, "");
    desk.run("/usr/bin/python3", "-c", desk.resource("make_documents.py"));
  }

  @AfterAll
  static void stop() {
    desk.close();
  }

  @Test
  void every_invoice_keeps_its_last_line_and_its_rows() {
    assertThat(desk.pages("invoices.pdf"))
        .containsExactlyElementsOf(
            Stream.of(1, 2, 3)
                .map(
                    n ->
                        "Invoice %1$d\n\nBolts\t12\nNuts\t30\nWashers\t7\n\nTotal due: %1$d00.00"
                            .formatted(n))
                .toList());
    assertThat(desk.read("invoices.pdf", "find", "total DUE: 2").text())
        .contains("1 match", "page 2: ");
  }

  @Test
  void columns_form_fields_and_turned_text_are_read_in_order() {
    List<String> pages = desk.pages("layouts.pdf");

    assertThat(pages.get(0))
        .containsSubsequence(
            "headline", "left column goes on in line 4", "right column goes on in line 0");
    assertThat(pages.get(2)).isEqualTo("Up the margin\n\nName\n[Field name: Ada Byron]");
  }

  @Test
  void a_scanned_page_says_so_and_can_be_seen() throws IOException {
    assertThat(desk.read("layouts.pdf", "pages", "2").text())
        .contains("no text", "image=true pages=2");

    var drawn = desk.read("layouts.pdf", "pages", "2", "image", true);
    assertThat(drawn.json().path("mime_type").asText()).isEqualTo("image/png");
    BufferedImage page = ImageIO.read(drawn.reply().getImages(0).getData().newInput());
    assertThat(page.getRGB(page.getWidth() / 2, page.getHeight() / 2)).isEqualTo(0xFFFF0000);
  }

  @Test
  void a_pdf_that_needs_a_password_is_refused_and_one_that_only_forbids_printing_is_read() {
    assertRefused(desk.read("locked.pdf"), ErrorCode.ENCRYPTED, "password");
    assertThat(desk.pages("no-printing.pdf")).containsExactly("Confidential");
    assertRefused(
        desk.call("edit_pdf", "no-printing.pdf", "rotate_pages", "1"),
        ErrorCode.ENCRYPTED,
        "restrictions");
  }

  @Test
  void a_deleted_page_leaves_the_file_although_a_bookmark_led_to_it() throws Exception {
    desk.call(
            "edit_pdf",
            "invoices.pdf",
            "delete_pages",
            "2",
            "rotate_pages",
            "3",
            "output_path",
            "two.pdf")
        .text();

    assertThat(desk.run("pdfinfo", "-l", "2", "two.pdf"))
        .containsPattern("Pages: +2")
        .containsPattern("1 rot: +0")
        .containsPattern("2 rot: +90");
    assertThat(desk.run("pdftotext", "two.pdf", "-"))
        .contains("Invoice 1", "Invoice 3")
        .doesNotContain("Invoice 2");
    try (PDDocument saved = Loader.loadPDF(desk.file("two.pdf").toFile())) {
      var objects = saved.getDocument();
      assertThat(List.copyOf(objects.getXrefTable().keySet()))
          .map(
              key ->
                  objects.getObjectFromPool(key).getObject() instanceof COSStream stream
                      ? stream.toTextString()
                      : "")
          .anyMatch(stream -> stream.contains("Invoice 1"))
          .noneMatch(stream -> stream.contains("Invoice 2"));
    }
  }

  @Test
  void a_word_file_is_read_whole_and_its_own_library_sees_an_edit() throws Exception {
    assertThat(desk.read("contract.docx").json().path("content").asText())
        .isEqualTo(
            """
            # Contract

            Pay **within thir***ty days* of delivery.

            ## Terms

            1. First
            2. Second

            | Goods |  | Price |
            | --- | --- | --- |
            | Bolts | a\\|b | 12 |

            [Header] Acme draft

            [Footer] Private""");

    desk.call("edit_document", "contract.docx", "old_text", "thirty", "new_text", "sixty").text();
    assertThat(
            desk.run(
                "/usr/bin/python3",
                "-c",
                "import docx; print([(r.text, r.bold, r.italic) for r in docx.Document('contract.docx').paragraphs[1].runs])"))
        .contains("('Pay ', None, None), ('within sixty', True, None), (' days', None, True)");
  }

  @Test
  void numbers_and_dates_read_as_libreoffice_shows_them_in_both_formats_and_calendars()
      throws Exception {
    desk.convert(AS_SHOWN, "formats.xlsx");
    desk.convert("xls", "formats.xlsx");
    List<String> shown = squeezed(Files.readAllLines(desk.file("converted/formats.csv")));

    assertThat(shown).startsWith("Quarterlyreport|", "|", "|", "|09.03.2024");
    for (String name : List.of("formats.xlsx", "formats-1904.xlsx", "converted/formats.xls")) {
      assertThat(squeezed(desk.rows(name))).as(name).containsExactlyElementsOf(shown);
    }
  }

  @Test
  void formulas_without_a_stored_value_are_calculated_or_named() {
    assertThat(desk.rows("sales.xlsx", "cell_range", "'Q1 sales'!B4")).containsExactly("42");
    assertThat(desk.rows("sales.xlsx", "sheet", "summary"))
        .containsExactly("84|42|32", "#DIV/0!|=CUBEVALUE(A1)|=C2");
    assertThat(desk.read("sales.xlsx", "sheet", "Summary").text())
        .contains("only Excel can calculate them: B2, C2");
    assertRefused(desk.read("sales.xlsx", "sheet", "Q2"), ErrorCode.NOT_FOUND, "Q1 sales");
  }

  @Test
  void a_cell_changes_beside_a_chart_and_libreoffice_shows_the_new_sum() throws Exception {
    Files.copy(desk.file("sales.xlsx"), desk.file("edited.xlsx"));
    assertRefused(
        desk.writeCells("edited.xlsx", "B1", "[['Cost']]"),
        ErrorCode.INVALID_ARGUMENT,
        "table Sales");
    desk.writeCells("edited.xlsx", "B1", "[['Amount'], [100]]").text();
    desk.call("write_spreadsheet", "edited.xlsx", "sheet", "New", "rows", List.of(List.of("x")))
        .text();
    desk.writeCells("fresh.xlsx", "A1", "[['=1+1', 2, {'formula': 'CONCAT(B1,B1)'}]]").text();
    desk.convert(AS_SHOWN, "edited.xlsx", "fresh.xlsx");

    assertThat(desk.file("converted/edited.csv"))
        .hasContent("Item|Amount\nBolts|100.00\nNuts|32\nSum|132");
    assertThat(desk.file("converted/fresh.csv")).hasContent("=1+1|2|22");
    assertThat(desk.rows("edited.xlsx", "cell_range", "Summary!1:1")).containsExactly("264|132|32");
    for (String part :
        List.of("xl/charts/chart1.xml", "xl/drawings/drawing1.xml", "xl/styles.xml")) {
      assertThat(desk.parts("edited.xlsx").get(part))
          .isNotEmpty()
          .isEqualTo(desk.parts("sales.xlsx").get(part));
    }
    assertThat(
            desk.run(
                "/usr/bin/python3",
                "-c",
                "import openpyxl; b = openpyxl.load_workbook('edited.xlsx'); print(b.sheetnames, len(b.active._charts))"))
        .contains("['Q1 sales', 'Summary', 'New'] 1");
  }

  @Test
  void macros_and_results_that_a_write_does_not_affect_are_kept() throws IOException {
    String project = desk.parts("macros.xlsm").get("xl/vbaProject.bin");
    assertThat(desk.rows("macros.xlsm")).containsExactly("2|3|6", "20|30|", "99||");

    assertRefused(
        desk.writeCells("macros.xlsm", "B2", "[[1]]"),
        ErrorCode.INVALID_ARGUMENT,
        "array formula in A2:B2");
    desk.writeCells("macros.xlsm", "A1", "[[5]]").text();
    assertThat(desk.rows("macros.xlsm")).containsExactly("5|3|15", "50|30|", "99||");
    assertThat(desk.writeCells("macros.xlsm", "B1", "[[4]]").text())
        .contains("1 formula will be calculated");
    assertThat(desk.parts("macros.xlsm").get("xl/vbaProject.bin")).hasSize(256).isEqualTo(project);
  }

  @Test
  void a_filled_formula_outlives_its_first_cell() {
    assertThat(desk.rows("filled.xlsx", "cell_range", "B3", "formulas", true))
        .containsExactly("=A3*$A$3");

    desk.writeCells("filled.xlsx", "B1", "[['gone']]").text();
    assertThat(desk.rows("filled.xlsx")).containsExactly("1|gone", "2|6", "3|9");
  }

  @Test
  void a_write_that_merged_cells_would_hide_is_refused() throws IOException {
    Files.copy(desk.file("formats.xlsx"), desk.file("merged.xlsx"));

    assertRefused(
        desk.writeCells("merged.xlsx", "B1", "[['x']]"),
        ErrorCode.INVALID_ARGUMENT,
        "merged cells A1:B1");
    assertThat(desk.writeCells("merged.xlsx", "A1", "[['x', null]]").text()).contains("2 cells");
  }

  @Test
  void files_saved_by_libreoffice_are_read() throws Exception {
    desk.resource("notes.fodt");
    desk.resource("talk.fodp");
    desk.convert("docx", "notes.fodt");
    desk.convert("pdf", "notes.fodt");
    desk.convert("pptx", "talk.fodp");
    String[] words = {
      "Findings",
      "An efficient office",
      "Привет, Tiếng Việt. 你好世界",
      "שלום עולם",
      "السلام عليكم",
      "See the annex."
    };

    assertThat(desk.read("converted/notes.docx").text())
        .containsSubsequence(words)
        .contains("office[^2]", "[^2]: ");
    assertThat(desk.read("converted/notes.pdf").text()).containsSubsequence(words);
    assertThat(desk.pages("converted/talk.pptx"))
        .containsExactly("Welcome", "Roadmap\nShip in May");
  }

  @Test
  void what_is_written_in_many_scripts_is_read_by_libreoffice_and_poppler() throws Exception {
    String markdown = desk.resource("report.md");
    desk.write("report.docx", markdown);
    desk.write("report.pdf", markdown);
    desk.convert("pdf", "report.docx");
    String[] words = {
      "Quarterly report", "Łódź", "Москва", "売上が増加しました", "<too large>", "한국어", "नमस्ते", "שלום עולם"
    };

    assertThat(desk.run("pdftotext", "converted/report.pdf", "-")).contains(words);
    assertThat(desk.run("pdftotext", "report.pdf", "-")).contains(words);
    assertThat(desk.read("report.pdf").text())
        .contains(words)
        .contains(
            "हिन्दी",
            "สวัสดีชาวโลก",
            "السلام عليكم ورحمة الله",
            "שלום עולם (2024) טוב",
            "say مرحبا (أهلا) to");
    assertRefused(
        desk.call("write_document", "odd.pdf", "content", "a \uDBBF\uDFFD"),
        ErrorCode.UNSUPPORTED,
        "U+FFFFD");
  }

  /** Formats pad with spaces to line digits up, which a reply has no use for. */
  private static List<String> squeezed(List<String> rows) {
    return rows.stream().map(row -> row.replace(" ", "")).toList();
  }
}
