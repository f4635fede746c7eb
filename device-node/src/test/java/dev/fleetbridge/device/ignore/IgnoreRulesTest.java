package dev.fleetbridge.device.ignore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.ignore.IgnoreRules.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IgnoreRulesTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          *.log,          a/b/x.log,    true
          *.log,          a/x.LOG,      false
          /x,             x,            true
          /x,             a/x,          false
          a/x,            b/a/x,        false
          **/a/x,         b/a/x,        true
          a/**/x,         a/x,          true
          a/**/x,         a/b/c/x,      true
          a/**,           a/,           false
          a/**,           a/b/c,        true
          a/*,            a/b/c,        false
          dist/,          dist,         false
          dist/,          a/dist/,      true
          *.o;!keep.o,    keep.o,       false
          !keep.o;*.o,    keep.o,       true
          '#x',           '#x',         false
          \\#x,           '#x',         true
          'x  ',          x,            true
          'x\\ ',         'x ',         true
          [a-c]?,         b😀,          true
          [!a-c]x,        bx,           false
          []]x,           ]x,           true
          [[:digit:]]x,   7x,           true
          [x,             [x,           false
          !;/;!/,         x,            false
          """)
  void a_line_means_what_it_means_to_git(String lines, String path, boolean ignored) {
    var rules = IgnoreRules.atRoot(gitignore(lines.replace(";", "\r\n")));

    assertThat(ignores(rules, path)).isEqualTo(ignored);
  }

  @Test
  void a_deeper_file_overrides_one_above_and_is_anchored_to_its_own_folder() {
    var inner = IgnoreRules.atRoot(gitignore("*.log")).enter("a", gitignore("!/keep.log"));

    assertThat(ignores(inner, "keep.log")).isFalse();
    assertThat(ignores(inner, "b/keep.log")).isTrue();
  }

  @Test
  void a_repository_starts_afresh_and_its_gitignore_overrides_its_exclude_file() {
    var inner = IgnoreRules.atRoot(gitignore("*.log")).enter("a", new Sources("!y", true, "x\ny"));

    assertThat(Stream.of("a.log", "x", "y").filter(name -> ignores(inner, name)))
        .containsExactly("x");
  }

  @Test
  void a_line_full_of_stars_does_not_hang() {
    var rules = IgnoreRules.atRoot(gitignore("*a".repeat(60) + "*b*"));

    assertThat(ignores(rules, "a".repeat(250))).isFalse();
  }

  @Test
  @Tag("heavy")
  void random_rules_ignore_the_same_files_as_git(@TempDir Path repository) throws Exception {
    var random = new Random(1);
    var kept = new ArrayList<String>();
    for (int round = 0; round < 400; round++) {
      String text = Stream.generate(() -> line(random)).limit(3).collect(joining("\n"));
      Path top = Files.createDirectory(repository.resolve("r" + round));
      Files.writeString(top.resolve(".gitignore"), text);
      for (String path : List.of("ab", "a.b", "a/b", "a/a/b", "a/a/ab", "b/a", "b/ba/a/b")) {
        Files.createDirectories(top.resolve(path).getParent());
        Files.createFile(top.resolve(path));
        if (!isCutOff(IgnoreRules.atRoot(gitignore(text)), path)) {
          kept.add("r" + round + "/" + path);
        }
      }
    }
    git(repository, "init", "-q");
    var listed = git(repository, "ls-files", "-o", "--exclude-per-directory=.gitignore");

    assertThat(kept).hasSizeBetween(500, 2500);
    assertThat(listed.lines().filter(path -> !path.endsWith(".gitignore")))
        .containsExactlyInAnyOrderElementsOf(kept);
  }

  private static String line(Random random) {
    var parts = List.of("a", "b", "*", "**", "?", "a*", "*b", "[ab]", "[!a]*", "?.b", "\\a");
    String glob =
        random
            .ints(1 + random.nextInt(3), 0, parts.size())
            .mapToObj(parts::get)
            .collect(joining("/"));
    return List.of("", "", "!", "/", "!/").get(random.nextInt(5))
        + glob
        + (random.nextInt(4) == 0 ? "/" : "");
  }

  private static String git(Path folder, String... arguments) throws Exception {
    var command = Stream.concat(Stream.of("git"), Stream.of(arguments)).toList();
    Process git = new ProcessBuilder(command).directory(folder.toFile()).start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).isZero();
    return output;
  }

  private static boolean isCutOff(IgnoreRules rules, String path) {
    return IntStream.rangeClosed(1, path.length())
        .filter(end -> end == path.length() || path.charAt(end - 1) == '/')
        .anyMatch(end -> ignores(rules, path.substring(0, end)));
  }

  private static boolean ignores(IgnoreRules top, String path) {
    List<String> names = List.of(path.split("/"));
    IgnoreRules rules = top;
    for (String folder : names.subList(0, names.size() - 1)) {
      rules = rules.enter(folder, Sources.NONE);
    }
    return rules.ignores(names.getLast(), path.endsWith("/"));
  }

  private static Sources gitignore(String text) {
    return new Sources(text, false, "");
  }
}
