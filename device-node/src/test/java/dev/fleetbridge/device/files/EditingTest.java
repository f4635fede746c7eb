package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.text.LineEnding;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditingTest extends FileToolTest {
  private static final Charset LATIN = Charset.forName("windows-1252");

  @Test
  void replacing_content_must_be_asked_for() throws IOException {
    files.put("a.txt", "keep\n");

    assertRefused(
        files.call("write_file", "path", "a.txt", "content", "x"),
        ErrorCode.ALREADY_EXISTS,
        "mode=rewrite");
    files.write("a.txt", "more\n", "append").text();
    files.call("write_file", "path", "new/deep/b.txt", "content", "x\r\n").text();

    assertThat(files.get("a.txt")).isEqualTo("keep\nmore\n");
    assertThat(files.get("new/deep/b.txt")).isEqualTo("x\r\n");
  }

  @Test
  void nothing_is_changed_or_told_while_the_audit_log_cannot_be_written() throws IOException {
    files.put("a.txt", "old");
    Path log = files.home.resolve("audit/device.jsonl");
    Files.delete(log);
    Files.createDirectory(log);

    assertRefused(files.write("a.txt", " refused", "append"), ErrorCode.AUDIT_FAILED);
    assertRefused(files.edit("a.txt", "olt", "new"), ErrorCode.AUDIT_FAILED);
    Files.delete(log);
    files.write("a.txt", " allowed", "append").text();

    assertThat(files.get("a.txt")).isEqualTo("old allowed");
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,false,LF",
    "UTF-8,true,CRLF",
    "UTF-8,false,CR",
    "UTF-16LE,true,CRLF",
    "UTF-16BE,true,LF",
    "UTF-32LE,true,LF",
    "windows-1252,false,CRLF"
  })
  void every_tool_gives_the_same_result_however_the_file_was_saved(
      String charset, boolean bom, LineEnding ending) throws IOException {
    Function<String, byte[]> saved =
        text -> ((bom ? "\uFEFF" : "") + ending.toSaved(text)).getBytes(Charset.forName(charset));
    Path file = files.put("a.txt", saved.apply("# one\n# two\ncafé\nn=1"));

    assertThat(files.call("read_file", "path", "a.txt").json().get("content").asText())
        .isEqualTo("# one\n# two\ncafé\nn=1");
    files.edit("a.txt", "café\nn=1", "café\nthé\nn=2").text();
    assertThat(file).hasBinaryContent(saved.apply("# one\n# two\ncafé\nthé\nn=2"));
    files
        .patch(
            "--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n-# one\n+# une\n # two\n@@ -5 +5,2 @@\n n=2\n+end\n")
        .text();
    assertThat(file).hasBinaryContent(saved.apply("# une\n# two\ncafé\nthé\nn=2\nend"));
    files.write("a.txt", "\ncrème\n", "append").text();
    assertThat(file).hasBinaryContent(saved.apply("# une\n# two\ncafé\nthé\nn=2\nend\ncrème\n"));
    files.write("a.txt", "è\n", "rewrite").text();
    assertThat(file).hasBinaryContent(saved.apply("è\n"));
  }

  @Test
  void bytes_that_no_encoding_explains_and_mixed_endings_survive_an_edit() throws IOException {
    byte[] before = "é ü ñ\r\n?\nb\r\nn=1\nc\r\n".getBytes(UTF_8);
    before[10] = (byte) 0x81;
    Path file = files.put("a.txt", before);

    files.edit("a.txt", "b\nn=1\nc", "b\nn=2\nc").text();

    before[17] = '2';
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void a_trailing_byte_of_shift_jis_is_not_taken_for_a_backslash() throws IOException {
    Charset japanese = Charset.forName("Shift_JIS");
    Path file = files.put("a.txt", "これは表示のテストです。ソフトを使います。a\\b\n".getBytes(japanese));

    files.edit("a.txt", "\\", "/").text();

    assertThat(file).hasBinaryContent("これは表示のテストです。ソフトを使います。a/b\n".getBytes(japanese));
  }

  @Test
  void text_that_the_encoding_cannot_hold_is_refused_until_the_file_is_converted()
      throws IOException {
    Path file = files.put("a.txt", "café\r\nn=1\r\n".getBytes(LATIN));

    assertRefused(
        files.edit("a.txt", "n=1", "n=→"), ErrorCode.ENCODING_ERROR, "windows-1252", "U+2192");
    assertThat(file).hasBinaryContent("café\r\nn=1\r\n".getBytes(LATIN));
    files
        .call(
            "write_file",
            "path",
            "a.txt",
            "content",
            "→\n",
            "mode",
            "rewrite",
            "encoding",
            "utf-8",
            "line_endings",
            "lf")
        .text();
    assertThat(files.get("a.txt")).isEqualTo("→\n");
  }

  @Test
  void an_append_to_a_large_file_finds_the_encoding_that_only_its_middle_shows()
      throws IOException {
    String before = "plain\n".repeat(50_000) + "café\n" + "plain\n".repeat(50_000);
    Path file = files.put("a.log", before.getBytes(LATIN));

    assertRefused(
        files.call(
            "write_file",
            "path",
            "a.log",
            "content",
            "x",
            "mode",
            "append",
            "encoding",
            "utf-16le"),
        ErrorCode.ENCODING_ERROR);
    files.write("a.log", "thé\n", "append").text();

    assertThat(Files.readString(file, LATIN)).isEqualTo(before + "thé\n");
  }

  @Test
  void the_number_of_matches_must_be_the_one_expected() throws IOException {
    files.put("a.txt", "x\ny x\n");

    assertRefused(files.edit("a.txt", "x", "z"), ErrorCode.MATCH_COUNT, "2 times", "lines 1, 2");
    files
        .call(
            "edit_block",
            "path",
            "a.txt",
            "old_string",
            "x",
            "new_string",
            "$0\\",
            "expected_replacements",
            2)
        .text();

    assertThat(files.get("a.txt")).isEqualTo("$0\\\ny $0\\\n");
  }

  @Test
  void a_miss_shows_the_closest_lines_with_whitespace_visible() throws IOException {
    files.put("a.txt", "first\na = 1 \nb\n\tcall(alpha,\u00A0beta)\n");

    assertRefused(files.edit("a.txt", "a = 1\nb", "x"), ErrorCode.NO_MATCH, "2! a·=·1·\n3  b");
    assertRefused(
        files.edit("a.txt", "call(alpha, gamma)", "x"),
        ErrorCode.NO_MATCH,
        "4! →call(alpha,<U+00A0>beta)");
    assertRefused(
        files.edit("a.txt", "zzzzzz", "x"), ErrorCode.NO_MATCH, "Nothing there is like it");
  }

  @Test
  void a_miss_in_a_minified_file_shows_the_place_within_the_line() throws IOException {
    files.put("a.json", "{\"pad\":\"" + "x".repeat(100_000) + "\",\"needle\":1}");

    assertRefused(files.edit("a.json", "\"needle\": 1", "x"), ErrorCode.NO_MATCH, "…\"needle\":1}");
  }

  @Test
  void an_edit_through_a_link_changes_its_target_and_keeps_the_mode() throws IOException {
    Path real = files.put("real.txt", "old");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rwxr-x---"));
    Path link = Files.createSymbolicLink(files.root.resolve("ln.txt"), Path.of("real.txt"));

    files.edit("ln.txt", "old", "new").text();

    assertThat(link).isSymbolicLink();
    assertThat(files.tree()).containsEntry("real.txt", "100750 new").hasSize(3);
  }

  @Test
  void a_file_with_two_names_or_marked_read_only_is_refused() throws IOException {
    Path other = Files.createLink(base.resolve("other"), files.put("a.txt", "old"));
    Files.setPosixFilePermissions(
        files.put("b.txt", "old"), PosixFilePermissions.fromString("r--r--r--"));

    assertRefused(files.edit("a.txt", "old", "new"), ErrorCode.HARD_LINKED, "2 names");
    assertRefused(files.write("a.txt", "new", "append"), ErrorCode.HARD_LINKED);
    assertRefused(files.write("b.txt", "new", "rewrite"), ErrorCode.READ_ONLY, "marked read-only");
    Files.delete(other);
    assertThat(files.edit("a.txt", "old", "new").text()).contains("1 replacement at line 1");
  }

  @Test
  void a_change_from_outside_between_read_and_write_is_noticed_even_at_the_same_size_and_time()
      throws IOException {
    files.put("first", "old");
    Path file = files.put(".bashrc", "old");
    var time = Files.getLastModifiedTime(file);
    files.beforeProtectedChange =
        () -> {
          try {
            Files.setLastModifiedTime(Files.writeString(file, "own"), time);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    String diff = "--- a/%s\n+++ b/%<s\n@@ -1 +1 @@\n-old\n+new\n";

    assertRefused(
        files
            .patch(diff.formatted("first") + diff.formatted(".bashrc"))
            .approved(Risk.Kind.PROTECTED_FILE),
        ErrorCode.CONFLICT,
        file + " was changed by something else");

    assertThat(List.of(files.get("first"), files.get(".bashrc"))).containsExactly("old", "own");
  }

  @Test
  void two_hundred_edits_at_once_are_all_on_disk() throws IOException {
    files.put(
        "a.txt", IntStream.range(0, 200).mapToObj(i -> "slot" + i + "=old;\n").collect(joining()));

    IntStream.range(0, 200)
        .mapToObj(i -> files.edit("a.txt", "slot" + i + "=old;", "slot" + i + "=new;").send())
        .toList()
        .forEach(TestDevice.Pending::text);

    assertThat(files.get("a.txt").lines()).hasSize(200).allMatch(line -> line.endsWith("=new;"));
  }

  @Test
  void writes_that_all_need_the_same_new_folder_all_succeed() throws IOException {
    IntStream.range(0, 30)
        .mapToObj(i -> files.write("new/deep/" + i, "x", "create").send())
        .toList()
        .forEach(TestDevice.Pending::text);

    assertThat(files.tree()).hasSize(33);
  }

  @Test
  void sizes_past_the_limits_are_refused_and_nothing_is_lost() throws IOException {
    files.restart(", max_write_bytes: 50, max_edit_bytes: 100, journal: {max_change_bytes: 200}");
    files.put("big.txt", "a".repeat(300));

    assertRefused(
        files.write("a.txt", "x".repeat(51), "create"), ErrorCode.TOO_LARGE, "max_write_bytes");
    assertRefused(files.edit("big.txt", "a", "b"), ErrorCode.TOO_LARGE, "max_edit_bytes");
    assertRefused(files.write("big.txt", "x", "rewrite"), ErrorCode.TOO_LARGE, "max_change_bytes");
    files.write("big.txt", "x".repeat(50), "append").text();

    assertThat(files.get("big.txt")).isEqualTo("a".repeat(300) + "x".repeat(50));
  }
}
