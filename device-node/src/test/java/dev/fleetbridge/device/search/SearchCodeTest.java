package dev.fleetbridge.device.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchCodeTest {
  @TempDir Path folder;
  @AutoClose SearchRig rig;

  @BeforeEach
  void start() throws IOException {
    rig = new SearchRig(folder.resolve("root"), folder.resolve("home"), "");
  }

  @Test
  void one_long_line_after_another_leaves_nothing_of_itself_behind() throws IOException {
    rig.write("a", "x".repeat(900_000) + " needle");
    rig.write("b", "y".repeat(300_000));
    rig.write("c", "z".repeat(1_500_000) + "\nneedle");

    assertThat(rig.all(rig.code("needle")))
        .map(row -> row.substring(0, 3))
        .containsExactly("a:1", "c:2");
  }

  @Test
  void matches_come_in_a_fixed_order_with_a_folders_own_files_first() throws IOException {
    for (String path : List.of("z.txt", "b/y.txt", "a/deep/x.txt", "a/z.txt")) {
      rig.write(path, "one\na Hit.\n");
    }

    assertThat(rig.code("hit.").text().lines().skip(1))
        .containsExactly(
            "z.txt:2:a Hit.", "a/z.txt:2:a Hit.", "a/deep/x.txt:2:a Hit.", "b/y.txt:2:a Hit.");
    assertThat(rig.all(rig.code("hit", "case_sensitive", true))).isEmpty();
    assertThat(rig.all(rig.code("h.t"))).isEmpty();
    assertThat(rig.all(rig.code("h.t", "regex", true))).hasSize(4);
  }

  @Test
  void a_comma_separates_globs_unless_it_is_part_of_one() throws IOException {
    for (String path : List.of("a.js", "b.ts", "c,d.md", "e.py")) {
      rig.write(path, "hit\n");
    }

    assertThat(rig.all(rig.code("hit", "file_pattern", "*.js, *.ts"))).hasSize(2);
    assertThat(rig.all(rig.code("hit", "file_pattern", "{*.js,*.py}|c,d.md"))).hasSize(3);
  }

  @Test
  void the_cap_is_for_the_whole_search_and_ends_the_walk() throws IOException {
    for (int i = 0; i < 30; i++) {
      rig.write("f" + i, "hit\n");
    }

    JsonNode capped = rig.code("hit", "max_results", 5).json();
    assertThat(capped.get("matches")).hasSize(5);
    assertThat(capped.get("truncated").asBoolean()).isTrue();
    assertThat(capped.get("files_scanned").asInt()).isLessThan(10);
    assertThat(rig.code("hit", "max_results", 5).text()).contains("incomplete");
    assertThat(rig.code("hit", "max_results", 30).json().get("truncated").asBoolean()).isFalse();
  }

  @Test
  void a_bad_regex_is_an_error_that_names_the_position() throws IOException {
    rig.write("a", "hit(\n");

    Problem problem = rig.code("hit(", "regex", true).problem();
    assertThat(problem.code()).isEqualTo(ErrorCode.INVALID_PATTERN);
    assertThat(problem.message()).contains("position 4");
    assertThat(rig.all(rig.code("hit("))).containsExactly("a:1:hit(");
  }

  @Test
  void nested_repeats_finish_without_skipping_anything() throws IOException {
    rig.write("a", "y" + "x".repeat(40) + "\nxxy\n");

    assertThat(rig.all(rig.code("(x+x+)+y", "regex", true))).containsExactly("a:2:xxy");
  }

  @Test
  void ignored_and_dot_entries_are_searched_only_on_request() throws IOException {
    rig.write(".gitignore", "dist/\n");
    rig.write(".git/info/exclude", "mine.js\n");
    for (String path : List.of("a.js", "mine.js", "dist/b.js", ".dot/c.js", ".git/d.js")) {
      rig.write(path, "hit");
    }

    assertThat(paths("file_pattern", "*.js")).containsExactly("a.js");
    assertThat(paths("include_ignored", true)).containsExactly("a.js", "mine.js", "dist/b.js");
    assertThat(paths("include_hidden", true)).containsExactly("a.js", ".dot/c.js");
    assertThat(paths("include_hidden", true, "include_ignored", true)).hasSize(5);
    assertThat(paths("path", "dist")).containsExactly("b.js");
  }

  @Test
  void the_ignore_files_above_the_searched_folder_count() throws IOException {
    rig.write(".gitignore", "\uFEFF/src/gen\r\n*.log\r\n");
    rig.write("src/.gitignore", "!keep.log\n");
    for (String path : List.of("src/a", "src/gen/b", "src/x.log", "src/keep.log")) {
      rig.write(path, "hit");
    }

    assertThat(paths("path", "src")).containsExactly("a", "keep.log");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "*.{ts,tsx}|*.md; c.MD src/a.ts src/t/b.tsx",
        "src/*; src/a.ts",
        "src/**/*.ts?; src/t/b.tsx",
        "*.ts*|!t; src/a.ts",
        "!src/**; c.MD d.py"
      })
  void a_file_pattern_chooses_files(String filePattern, String expected) throws IOException {
    for (String path : List.of("src/a.ts", "src/t/b.tsx", "c.MD", "d.py")) {
      rig.write(path, "hit");
    }

    assertThat(String.join(" ", paths("file_pattern", filePattern))).isEqualTo(expected);
  }

  @Test
  void denied_files_and_links_are_never_read() throws IOException {
    Path outside = Files.createDirectory(folder.resolve("root-sib"));
    Files.writeString(outside.resolve("o.txt"), "hit");
    Files.createSymbolicLink(rig.root.resolve("folder"), outside);
    Files.createSymbolicLink(rig.root.resolve("alias"), rig.write(".env", "hit"));
    for (String path : List.of("server.pem", ".ssh/notes", "plain")) {
      rig.write(path, "hit");
    }

    assertThat(paths("include_hidden", true, "include_ignored", true)).containsExactly("plain");
    assertThat(List.of("folder", "alias", ".ssh", "server.pem", outside.toString()))
        .allSatisfy(
            path ->
                assertThat(rig.code("hit", "path", path).problem().code())
                    .isEqualTo(ErrorCode.PATH_DENIED));
    assertThat(paths("path", "plain")).containsExactly("plain");
    assertThat(rig.code("hit", "path", "absent").problem().code()).isEqualTo(ErrorCode.NOT_FOUND);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, true, LF",
    "UTF-8, false, CRLF",
    "UTF-8, false, CR",
    "UTF-16LE, true, CRLF",
    "UTF-16BE, true, LF",
    "UTF-32LE, true, LF",
    "windows-1252, false, CRLF"
  })
  void a_file_gives_the_same_results_however_it_was_saved(
      String charset, boolean bom, dev.fleetbridge.device.text.LineEnding ending)
      throws IOException {
    String text = "Café crème, s'il vous plaît\nn=1\n";
    String saved =
        (bom ? "\uFEFF" : "") + ending.toSaved(text + "filler line\n".repeat(50_000) + text);
    rig.write("large", saved.getBytes(Charset.forName(charset)));
    rig.write(
        "small", ((bom ? "\uFEFF" : "") + ending.toSaved(text)).getBytes(Charset.forName(charset)));

    assertThat(rig.all(rig.code("^CAFÉ.*ît$", "regex", true)))
        .containsExactly(
            "large:1:Café crème, s'il vous plaît",
            "large:50003:Café crème, s'il vous plaît",
            "small:1:Café crème, s'il vous plaît");
    assertThat(rig.all(rig.code("n=1")))
        .containsExactly("large:2:n=1", "large:50004:n=1", "small:2:n=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1251", "KOI8-R"})
  void text_outside_ascii_is_found_in_any_case(String charset) throws IOException {
    String line = "Привет, мир: это обычная строка русского текста, которую нужно найти";
    rig.write("a", (line + "\n").getBytes(Charset.forName(charset)));

    assertThat(rig.all(rig.code("пРИВЕТ"))).containsExactly("a:1:" + line);
  }

  @Test
  void binary_files_are_skipped_and_counted() throws IOException {
    rig.write("blob", "hit\0");

    JsonNode page = rig.code("hit").json();
    assertThat(page.get("matches")).isEmpty();
    assertThat(page.at("/skipped/binary").asInt()).isEqualTo(1);
  }

  @Test
  void overlapping_context_is_printed_once() throws IOException {
    rig.write("a", "1\n2\nhit\n4\nhit\n6\n7\n8\n9\nhit");

    assertThat(rig.code("hit", "context_lines", 2).text().lines().skip(1))
        .containsExactly(
            "a-1-1",
            "a-2-2",
            "a:3:hit",
            "a-4-4",
            "a:5:hit",
            "a-6-6",
            "a-7-7",
            "a-8-8",
            "a-9-9",
            "a:10:hit");
  }

  @Test
  void numbers_and_context_are_exact_throughout_a_large_file() throws IOException {
    var random = new Random(1);
    List<String> lines =
        IntStream.range(0, 9000)
            .mapToObj(i -> (i % 7 == 0 ? "hit" : "") + i + "-".repeat(random.nextInt(400)))
            .toList();
    rig.write("log", String.join("\n", lines));

    JsonNode page = rig.code("hit", "context_lines", 10, "max_results", 5000).json();
    assertThat(page.get("total").asInt()).isEqualTo(1286);
    for (int seen = 0; seen < 1286; page = rig.page(page, seen, 500)) {
      for (JsonNode match : page.get("matches")) {
        int at = 7 * seen++;
        assertThat(match.get("line").asInt()).isEqualTo(at + 1);
        assertThat(match.get("before"))
            .isEqualTo(Json.tree(lines.subList(Math.max(0, at - 10), at)));
        assertThat(match.get("after"))
            .isEqualTo(Json.tree(lines.subList(at + 1, Math.min(9000, at + 11))));
      }
    }
  }

  @Test
  void a_huge_line_is_cut_around_its_match() throws IOException {
    rig.write("one.json", "é".repeat(1_000_000) + "needle" + "ü".repeat(1_500_000));

    assertThat(rig.all(rig.code("needle")))
        .singleElement()
        .matches(row -> row.matches("one.json:1:…é{200,}needleü{200,}…") && row.length() < 520);
  }

  @Test
  void many_files_with_huge_lines_take_turns_and_all_are_searched() throws IOException {
    for (int i = 0; i < 6; i++) {
      rig.write(i + "/min.js", ".".repeat(3 << 20) + "hit");
    }

    var searches = Stream.generate(() -> rig.code("hit").structured().send()).limit(4).toList();
    assertThat(searches).allSatisfy(search -> assertThat(rig.all(search)).hasSize(6));
  }

  @Test
  void a_log_that_changes_its_encoding_half_way_is_read_rightly_in_both_halves()
      throws IOException {
    Path log = rig.write("log", "Café crème\n" + "filler\n".repeat(100_000));
    Files.writeString(
        log, "Café crème\n", Charset.forName("windows-1252"), StandardOpenOption.APPEND);

    assertThat(rig.all(rig.code("café")))
        .containsExactly("log:1:Café crème", "log:100002:Café crème");
  }

  @Test
  void a_line_beyond_the_limit_is_named_and_earlier_matches_stay() throws IOException {
    rig.write("dump", "hit\n" + "x".repeat(33 << 20));

    assertThat(rig.code("hit").text())
        .contains("dump:1:hit", "[skipped dump: it has a line of more than 32 MB]");
  }

  private List<String> paths(Object... arguments) {
    return rig.code("hit", arguments).json().get("matches").findValuesAsText("path");
  }
}
