package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.link.Reply;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest extends FileToolTest {
  @Test
  void a_long_path_does_not_push_a_page_over_the_size_of_a_reply() throws IOException {
    String path = ("d".repeat(200) + "/").repeat(4) + "f";
    files.put(path, "line\n".repeat(Limits.REPLY_CHARS));

    assertThat(files.call("read_file", "path", path).text())
        .hasSizeLessThanOrEqualTo(Limits.REPLY_CHARS)
        .endsWith("\nline\n");
  }

  @Test
  void a_reply_is_one_line_of_facts_and_then_the_text() throws IOException {
    Path file = files.put("a.txt", "one\ntwo\nthree\n");

    assertThat(files.call("read_file", "path", "a.txt").text())
        .isEqualTo(file + ": lines 1-3 of 3, 14 bytes, utf-8\none\ntwo\nthree\n");
    assertThat(files.call("read_file", "path", "a.txt", "offset", 1, "length", 1).text())
        .endsWith("lines 2-2 of 3, 14 bytes, utf-8. Read on with offset=2\ntwo\n");
    assertRefused(
        files.call("read_file", "path", "a.txt", "limit", 1), ErrorCode.INVALID_ARGUMENT, "length");
  }

  @Test
  void every_window_of_a_small_file_has_exactly_its_lines() throws IOException {
    for (String text : List.of("", "\n", "a", "a\n", "\n\nb", "a\n\nb\nc\nd\ne\nf\n")) {
      files.put("a.txt", text);
      List<String> lines = text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)"));
      for (int offset = -9; offset <= 9; offset++) {
        int first = Math.clamp(offset < 0 ? lines.size() + offset : offset, 0, lines.size());
        List<String> wanted = lines.subList(first, Math.min(first + 5, lines.size()));

        JsonNode read =
            files.call("read_file", "path", "a.txt", "offset", offset, "length", 5).json();

        assertThat(read.get("content").asText()).isEqualTo(String.join("", wanted));
        assertThat(read.get("lines_returned").asInt()).isEqualTo(wanted.size());
        assertThat(read.get("start_line").asInt()).isEqualTo(first);
        assertThat(read.get("total_lines").asInt()).isEqualTo(lines.size());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "x-UTF-16LE-BOM"})
  void offsets_and_tails_are_exact_in_a_large_file_of_uneven_lines(String charset)
      throws IOException {
    List<String> lines =
        IntStream.range(0, 210_000).mapToObj(i -> i + "\u0A0A".repeat(i % 7) + "\n").toList();
    Path log = files.put("big.log", String.join("", lines).getBytes(Charset.forName(charset)));
    Files.setLastModifiedTime(log, FileTime.fromMillis(0));

    for (int offset : new int[] {200_000, 200_003, 17, -5, -100_000}) {
      int first = Math.floorMod(offset, lines.size());
      JsonNode read =
          files.call("read_file", "path", "big.log", "offset", offset, "length", 5).json();
      assertThat(read.get("content").asText())
          .isEqualTo(String.join("", lines.subList(first, first + 5)));
    }
  }

  @Test
  void the_tail_of_a_huge_log_is_found_from_its_end() throws IOException {
    Path log = files.put("huge.log", "start\n".repeat(2000));
    try (var file = new RandomAccessFile(log.toFile(), "rw")) {
      file.seek(1L << 40); // A terabyte that takes no disk, and that no scan would get through.
      file.write("\nlast but one\nlast\n".getBytes(UTF_8));
    }

    assertThat(files.call("read_file", "path", "huge.log", "offset", -2).text())
        .endsWith("utf-8\nlast but one\nlast\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16"})
  void reading_on_gives_every_character_once_even_within_a_huge_line(String charset)
      throws IOException {
    String text =
        "short\n" + "€a😀".repeat(40_000) + "\n" + "line\n".repeat(20_000) + "x".repeat(70_000);
    files.put("a.json", text.replace("\n", "\r\n").getBytes(Charset.forName(charset)));
    var whole = new StringBuilder();

    for (JsonNode next = Json.object().put("offset", 0); next != null; ) {
      JsonNode read =
          files
              .call(
                  "read_file",
                  "path",
                  "a.json",
                  "offset",
                  next.get("offset"),
                  "column",
                  next.path("column").asLong())
              .json();
      assertThat(read.get("content").asText().length()).isBetween(1, Limits.REPLY_CHARS);
      whole.append(read.get("content").asText());
      next = read.get("next");
    }

    assertThat(whole.toString()).isEqualTo(text);
    assertRefused(
        files.call("read_file", "path", "a.json", "column", 500),
        ErrorCode.INVALID_ARGUMENT,
        "that line has only");
  }

  @Test
  void a_large_file_that_starts_in_ascii_still_shows_its_legacy_letters() throws IOException {
    files.put(
        "a.log",
        ("plain\n".repeat(100_000) + "café crème\n").getBytes(Charset.forName("windows-1252")));

    assertThat(files.call("read_file", "path", "a.log", "offset", -1).text())
        .endsWith("café crème\n");
  }

  @Test
  void an_image_comes_as_image_content_and_another_binary_is_pointed_elsewhere()
      throws IOException {
    byte[] png = HexFormat.of().parseHex("89504e470d0a1a0a0000000d49484452");
    files.put("shot", png);
    files.put("a.bin", new byte[] {'h', 0, 'i', 0});

    Reply reply = files.call("read_file", "path", "shot").structured().reply();

    assertThat(reply.getImages(0).getMimeType()).isEqualTo("image/png");
    assertThat(reply.getImages(0).getData().toByteArray()).isEqualTo(png);
    assertThat(reply.getBody().toStringUtf8()).contains("image/png").doesNotContain("picture");
    assertRefused(files.call("read_file", "path", "a.bin"), ErrorCode.BINARY_FILE, "get_file_info");
    assertThat(files.call("read_file", "path", "a.bin", "encoding", "utf-16le").text())
        .endsWith("\nhi");
  }

  @Test
  void several_files_share_one_reply_and_one_failure_spares_the_rest() throws IOException {
    files.put("small.txt", "whole\n");
    files.put("big.txt", "line\n".repeat(50_000));

    String text =
        files
            .call(
                "read_multiple_files",
                "paths",
                List.of("big.txt", "../out", "big.txt", "small.txt"))
            .text();

    assertThat(text)
        .startsWith("4 files, 1 failed")
        .contains("PATH_DENIED", "read on with offset=")
        .endsWith("whole\n");
    assertThat(text.length()).isBetween(Limits.REPLY_CHARS - 2000, Limits.REPLY_CHARS);
  }

  @Test
  void a_listing_collapses_git_and_ignored_folders_unless_asked_and_never_shows_secrets()
      throws IOException {
    for (String path :
        List.of(".git/HEAD", "app/dist/out.js", "app/src/a.js", "app/.env", "app.txt")) {
      files.put(path, "x");
    }
    files.put(".gitignore", "dist/\n");
    Files.createSymbolicLink(files.root.resolve("link"), Path.of("app"));

    assertThat(files.call("list_directory", "path", ".", "depth", 10).text().lines().skip(1))
        .containsExactly(
            ".git/ (ignored; include_ignored opens it)",
            ".gitignore",
            "app/",
            "app/dist/ (ignored; include_ignored opens it)",
            "app/src/",
            "app/src/a.js",
            "app.txt",
            "link@");
    assertThat(files.call("list_directory", "path", "app", "depth", 2).text())
        .doesNotContain("out.js");
    assertThat(
            files
                .call(
                    "list_directory",
                    "path",
                    ".",
                    "depth",
                    3,
                    "include_ignored",
                    true,
                    "details",
                    true)
                .text())
        .contains("app/dist/out.js\t1\t", ".git/HEAD")
        .doesNotContain(".env");
  }

  @Test
  void a_long_listing_is_paged_with_no_entry_lost_or_doubled() throws IOException {
    files.restart(", max_list_entries: 4");
    for (int i = 0; i < 5; i++) {
      files.put("d" + i + "/f", "");
    }
    var seen = new ArrayList<String>();

    for (JsonNode next = Json.tree(0); next != null; ) {
      JsonNode page = files.call("list_directory", "path", ".", "depth", 2, "offset", next).json();
      page.get("entries").forEach(entry -> seen.add(entry.get("path").asText()));
      next = page.get("next_offset");
    }

    assertThat(seen).hasSize(10).doesNotHaveDuplicates();
  }

  @Test
  void file_info_tells_the_encoding_and_what_the_policy_allows() throws IOException {
    files.put(".bashrc", "\uFEFFa\r\nb");
    Files.createSymbolicLink(files.root.resolve("link"), Path.of(".bashrc"));

    assertThat(files.call("get_file_info", "path", "link").text())
        .contains("type=file symlink=true size=7", "writable_by_policy=true needs_approval=true")
        .endsWith("encoding=utf-8-bom line_endings=crlf line_count=2");
    assertThat(files.call("get_file_info", "path", ".").text()).contains("type=directory");
    assertRefused(
        files.call("get_file_info", "path", "lnk"), ErrorCode.NOT_FOUND, "Did you mean 'link'");
    assertRefused(files.call("read_file", "path", "."), ErrorCode.NOT_A_FILE, "list_directory");
  }

  @Test
  void a_missing_root_is_reported_while_the_other_is_served() throws IOException {
    files.put("a.txt", "here");
    files.restart(", roots: ['" + base + "/unplugged']");

    assertThat(files.device().node().capabilities().describe())
        .anyMatch(line -> line.contains("unplugged is missing"));
    assertThat(files.call("read_file", "path", files.root + "/a.txt").text()).endsWith("here");
  }
}
