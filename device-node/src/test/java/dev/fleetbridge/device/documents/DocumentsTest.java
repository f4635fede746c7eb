package dev.fleetbridge.device.documents;

import static dev.fleetbridge.device.documents.Desk.assertRefused;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tools on files that they made themselves, which needs no other program. */
class DocumentsTest {
  private static Desk desk;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    desk = new Desk(folder, "max_document_bytes: 1000000");
  }

  @AfterAll
  static void stop() {
    desk.close();
  }

  @Test
  void markdown_comes_back_from_a_word_file_as_it_was_written() {
    String markdown =
        "# Plan\n\nSome **bold** and [a link](https://example.com).\n\n1. One\n2. Two\n\n| a | b |\n| --- | --- |\n| <1> | 2 |";
    desk.write("plan.docx", markdown);

    assertThat(desk.read("plan.docx").json().path("content").asText()).isEqualTo(markdown);
    assertThat(desk.read("plan.docx", "find", "SOME bold").text())
        .endsWith("block 2 @8: Some bold and a link.");
  }

  @Test
  void an_edit_matches_across_runs_keeps_the_formats_around_it_and_can_be_undone()
      throws IOException {
    desk.write("terms.docx", "Pay **within thirty** *days* or thirty weeks.");
    byte[] before = Files.readAllBytes(desk.file("terms.docx"));

    assertRefused(
        desk.call("edit_document", "terms.docx", "old_text", "thirty", "new_text", "x"),
        ErrorCode.MATCH_COUNT,
        "2 times");
    assertRefused(
        desk.call("edit_document", "terms.docx", "old_text", "pay", "new_text", "x"),
        ErrorCode.NO_MATCH,
        "Pay");
    desk.call(
            "edit_document",
            "terms.docx",
            "old_text",
            "Pay within thirty days",
            "new_text",
            "Pay within ten days")
        .text();
    assertThat(desk.read("terms.docx").text())
        .endsWith("Pay **within ten** *days* or thirty weeks.");
    desk.undo();
    assertThat(desk.file("terms.docx")).hasBinaryContent(before);
  }

  @Test
  void powers_equations_symbols_and_ticks_keep_their_meaning() throws IOException {
    assertThat(
            wordTextOf(
                """
    <w:p><w:r><w:t>10</w:t></w:r>\
    <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>\
    <w:r><w:sym w:font="Symbol" w:char="F06D"/><w:t>g</w:t><w:sym w:font="Wingdings" w:char="F0FE"/>\
    <AlternateContent><Choice><symEx char="1F600"/></Choice><Fallback><w:t>x</w:t></Fallback>\
    </AlternateContent></w:r></w:p>
    <w:p><oMath><f><num><r><t>a+1</t></r></num><den><r><t>2</t></r></den></f><r><t>=</t></r>\
    <sSup><e><r><t>2</t></r></e><sup><r><t>3</t></r></sup></sSup></oMath></w:p>
    <w:p><w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>\
    </w:ffData></w:fldChar><w:fldChar><w:ffData><w:ddList><w:result w:val="1"/>\
    <w:listEntry w:val="No"/><w:listEntry w:val="Yes"/></w:ddList></w:ffData></w:fldChar></w:r></w:p>
    <w:altChunk/>"""))
        .startsWith("10<sup>2</sup>\u03BCg☑😀\n\n((a+1)/2)=2^3\n\n☒Yes\n\n[Embedded content");
    desk.call("edit_document", "body.docx", "old_text", "g☑😀", "new_text", "l☐😀!").text();
    assertThat(desk.read("body.docx").text()).contains("\u03BCl☐😀!\n");
  }

  @Test
  void a_clause_that_was_deleted_with_tracking_gives_up_its_number() throws IOException {
    desk.write("clauses.docx", "1. One\n2. Two\n3. Three");
    desk.copyChanging(
        "clauses.docx",
        "tracked.docx",
        "word/document.xml",
        xml ->
            xml.replaceFirst(
                "</w:pPr>(.*?)</w:p>", "<w:rPr><w:del/></w:rPr></w:pPr><w:del>$1</w:del></w:p>"));
    assertThat(desk.read("tracked.docx").json().path("content").asText())
        .isEqualTo("1. Two\n2. Three");
  }

  @Test
  void no_written_text_is_lost_to_a_tilde_or_a_bar() {
    desk.write("ranges.docx", "5~10 or 20~30, ~~not~~ 40");
    assertThat(desk.read("ranges.docx").text()).endsWith("5~10 or 20~30, ~~not~~ 40");
    String head = "| Command | Use |\r\n|---|---|\r\n";
    assertRefused(
        desk.call("write_document", "bars.docx", "content", head + "| a | b | Pipes |"),
        ErrorCode.INVALID_ARGUMENT,
        "Line 3 has more cells");
    desk.write("bars.docx", head + "| a \\| b | Pipes | |");
    assertThat(desk.read("bars.docx").text()).endsWith("| a \\| b | Pipes |");
  }

  @Test
  void a_document_is_replaced_only_when_that_is_asked_for() {
    desk.write("once.docx", "First");

    assertRefused(
        desk.call("write_document", "once.docx", "content", "Second"),
        ErrorCode.ALREADY_EXISTS,
        "overwrite=true");
    desk.call("write_document", "once.docx", "content", "Second", "overwrite", true).text();
    assertThat(desk.read("once.docx").text()).endsWith("Second");
  }

  @Test
  void a_string_stays_text_and_a_formula_follows_the_cells_that_it_reads() {
    desk.writeCells(
            "sums.xlsx",
            "A1",
            "[[1, 2.5, {'formula': 'SUM(A1:B1)'}, {'formula': '=C1*2'}], ['=A1', true, '_x0041_']]")
        .text();
    assertThat(desk.rows("sums.xlsx")).containsExactly("1|2.5|3.5|7", "=A1|TRUE|_x0041_|");

    desk.writeCells("sums.xlsx", "A1", "[[10], [null]]").text();
    assertThat(desk.rows("sums.xlsx")).containsExactly("10|2.5|12.5|25", "|TRUE|_x0041_|");
    assertThat(desk.rows("sums.xlsx", "formulas", true, "cell_range", "C1:D1"))
        .containsExactly("=SUM(A1:B1)|=C1*2");
    assertThat(desk.read("sums.xlsx", "find", "true").text()).endsWith("Sheet1!B2: TRUE");
  }

  @Test
  void a_cell_that_excel_would_reject_or_change_is_refused() {
    assertRefused(
        desk.writeCells("bad.xlsx", "A1", "[[{'formula': 'SUM(A1;'}]]"),
        ErrorCode.INVALID_ARGUMENT,
        "cannot be read");
    assertRefused(
        desk.writeCells("bad.xlsx", "A1", "[[4111111111111111]]"),
        ErrorCode.INVALID_ARGUMENT,
        "as a string");
    assertRefused(
        desk.writeCells("bad.xlsx", "XFD1", "[[1, 2]]"),
        ErrorCode.INVALID_ARGUMENT,
        "edge of a sheet");
    assertThat(desk.file("bad.xlsx")).doesNotExist();

    desk.writeCells("bad.xlsx", "XFD1", "[['4111111111111111']]").text();
    assertThat(desk.rows("bad.xlsx")).containsExactly("4111111111111111");
  }

  @Test
  void following_each_cut_reply_gives_every_row_once() {
    List<String> numbers = IntStream.range(0, 60).mapToObj(n -> "" + n).toList();
    desk.writeCells("long.xlsx", "A1", numbers.stream().collect(joining("],[", "[[", "]]"))).text();
    var seen = new ArrayList<String>();
    int calls = 0;
    for (String range = "A:A"; !range.isEmpty(); calls++) {
      JsonNode reply = desk.read("long.xlsx", "cell_range", range, "max_chars", 200).json();
      reply.path("rows").forEach(row -> seen.add(row.get(0).asText()));
      range = reply.path("next").path("cell_range").asText();
    }

    assertThat(seen).isEqualTo(numbers);
    assertThat(calls).isGreaterThan(1);
  }

  @Test
  void pages_are_inserted_and_deleted_by_their_numbers_before_the_edit() {
    desk.write("a.pdf", "Apple");
    desk.write("b.pdf", "Berry");
    desk.call("edit_pdf", "a.pdf", "insert_pdf", "b.pdf", "output_path", "ab.pdf").text();
    desk.call("edit_pdf", "ab.pdf", "insert_pdf", "b.pdf", "insert_at", 1, "delete_pages", "2")
        .text();

    assertThat(desk.pages("ab.pdf")).containsExactly("Berry\n\n1", "Apple\n\n1");
    assertRefused(
        desk.call("edit_pdf", "ab.pdf", "delete_pages", "1-2"),
        ErrorCode.INVALID_ARGUMENT,
        "every page");
    assertRefused(
        desk.call("edit_pdf", "ab.pdf", "delete_pages", "3"), ErrorCode.INVALID_ARGUMENT, "has 2");
  }

  @Test
  void truncated_mislabelled_and_oversized_files_are_refused_with_the_cause() throws IOException {
    for (String type : List.of("pdf", "docx")) {
      desk.write("whole." + type, "Whole");
      byte[] whole = Files.readAllBytes(desk.file("whole." + type));
      Files.write(desk.file("cut." + type), Arrays.copyOf(whole, whole.length - 40));
      Files.write(desk.file("named.xlsx"), whole);

      assertThat(desk.read("whole." + type).text()).contains("Whole");
      assertRefused(desk.read("cut." + type), ErrorCode.INVALID_DOCUMENT, "cut short");
      assertRefused(desk.read("named.xlsx"), ErrorCode.INVALID_DOCUMENT, "end in ." + type);
    }
    Files.writeString(desk.file("export.xls"), "a,b\n1,2\n");
    Files.write(desk.file("large.pdf"), new byte[1_000_001]);
    assertRefused(desk.read("export.xls"), ErrorCode.INVALID_DOCUMENT, "use read_file");
    assertRefused(desk.read("large.pdf"), ErrorCode.TOO_LARGE, "max_document_bytes");
  }

  @Test
  void zip_bombs_and_entities_are_refused() throws IOException {
    desk.write("plain.docx", "Plain");
    String body = "word/document.xml";
    desk.copyChanging("plain.docx", "padded.docx", body, xml -> xml + " ".repeat(1 << 20));
    desk.copyChanging("plain.docx", "bomb.docx", body, xml -> xml + " ".repeat(17 << 20));
    desk.copyChanging(
        "plain.docx",
        "entity.docx",
        body,
        xml ->
            xml.replace("<w:document", "<!DOCTYPE d [<!ENTITY a 'aa'>]><w:document")
                .replace("Plain", "&a;"));

    assertThat(desk.read("padded.docx").text()).endsWith("Plain");
    assertRefused(desk.read("bomb.docx"), ErrorCode.TOO_LARGE, "zip bomb");
    assertRefused(desk.read("entity.docx"), ErrorCode.INVALID_DOCUMENT, "DOCTYPE");
  }

  @Test
  void the_path_policy_holds_for_every_file_of_a_call() {
    desk.write("inside.pdf", "Inside");

    assertRefused(
        desk.call("write_document", "../out.pdf", "content", "x"),
        ErrorCode.PATH_DENIED,
        "out.pdf");
    assertRefused(
        desk.call("edit_pdf", "inside.pdf", "insert_pdf", ".ssh/a.pdf"),
        ErrorCode.PATH_DENIED,
        ".ssh");
    assertRefused(desk.call("read_file", "inside.pdf"), ErrorCode.BINARY_FILE, "read_document");
  }

  private static String wordTextOf(String body) throws IOException {
    desk.write("shell.docx", "End");
    desk.copyChanging(
        "shell.docx",
        "body.docx",
        "word/document.xml",
        xml -> xml.replace("<w:body>", "<w:body>" + body));
    return desk.read("body.docx").json().path("content").asText();
  }
}
