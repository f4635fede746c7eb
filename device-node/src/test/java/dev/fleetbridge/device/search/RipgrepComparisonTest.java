package dev.fleetbridge.device.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches the running JDK's own sources, with and without the index, and asks ripgrep too. */
@Tag("heavy")
class RipgrepComparisonTest {
  @TempDir static Path folder;
  @AutoClose static SearchRig indexed;
  @AutoClose static SearchRig plain;

  @BeforeAll
  static void unpack() throws Exception {
    plain = new SearchRig(folder.resolve("root"), folder.resolve("one"), "index_megabytes: 0");
    try (FileSystem zip =
            FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib", "src.zip"));
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        plain.write(entry.toString().substring(1), Files.readAllBytes(entry));
      }
    }
    plain.write(".gitignore", "resources/\n*Impl.java\n/jdk.j*\n");
    plain.write("java.base/.gitignore", "!*SocketImpl.java\njava/**/spi\n");
    assertThat(new ProcessBuilder("sync", "-f", folder.toString()).start().waitFor()).isZero();
    indexed = new SearchRig(plain.root, folder.resolve("other"), "");
    assertThat(indexed.canIndex()).as("%s is on a file system that is indexed", folder).isTrue();
    indexed.awaitIndex(500);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ConcurrentSkipListMap",
        "TODO",
        "qz",
        "Semaphore|Phaser|Exchanger|StampedLock|LongAdder|CyclicBarrier",
        "é",
        "class \\w+Spliterator\\b",
        "CompletableFuture|ForkJoinTask|\\bSemaphore\\(",
        "^\\s*(public|protected) synchronized .*\\{$",
        "\\b[A-Z]{12,}\\d{3}",
        "[0-9]{4}-[0-9]{2}-[0-9]{2}",
        "[gs]etSo(Linger|Timeout)\\((int \\w+)?\\)",
        "[^\\x00-\\x7f]{2}",
        "0x[[:xdigit:]]{16}L;"
      })
  void the_same_lines_are_found(String regex) throws Exception {
    for (boolean exact : List.of(true, false)) {
      List<String> expected =
          ripgrep("-n", exact ? "-s" : "-i", "-e", regex)
              .map(RipgrepComparisonTest::comparable)
              .sorted()
              .toList();
      assertThat(expected).isNotEmpty();
      for (SearchRig rig : List.of(indexed, plain)) {
        var search =
            rig.code(
                regex,
                "regex",
                true,
                "case_sensitive",
                exact,
                "max_results",
                100_000,
                "timeout_ms",
                120_000);
        assertThat(
                rig.all(search).stream().map(RipgrepComparisonTest::comparable).sorted().toList())
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void the_same_files_are_listed() throws Exception {
    List<String> found =
        indexed.all(indexed.names("*", "file_pattern", "*", "max_results", 100_000));

    assertThat(found).hasSizeGreaterThan(5000);
    assertThat(found.stream().sorted().toList()).isEqualTo(ripgrep("--files").sorted().toList());
  }

  /** Long lines are cut in results, so only their place is compared. */
  private static String comparable(String row) {
    int text = row.indexOf(':', row.indexOf(':') + 1) + 1;
    return row.length() - text < 500 ? row : row.substring(0, text);
  }

  private static Stream<String> ripgrep(String... arguments) throws Exception {
    var command =
        new ArrayList<>(
            List.of(
                "rg",
                "--no-config",
                "--no-require-git",
                "--no-ignore-global",
                "--no-ignore-parent"));
    command.addAll(List.of(arguments));
    command.add(".");
    Process rg = new ProcessBuilder(command).directory(plain.root.toFile()).start();
    String output = new String(rg.getInputStream().readAllBytes(), UTF_8);
    assertThat(rg.waitFor()).isZero();
    return output.lines().map(line -> line.substring("./".length()));
  }
}
