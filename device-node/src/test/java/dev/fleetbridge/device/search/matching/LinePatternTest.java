package dev.fleetbridge.device.search.matching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LinePatternTest {
  private static final List<String> LETTERS =
      List.of(
          "a", "b", "A", "ab", "abba", "é", "É", "ж", "Ж", "р", "Р", "ß", "ẞ", "字", "😀", " ", "1",
          "_", "-", "\r");
  private static final List<String> ATOMS =
      List.of(
          "a",
          "b",
          "B",
          "ab",
          "abba",
          "é",
          "Ж",
          "р",
          "字",
          "😀",
          " ",
          "\\-",
          ".",
          "\\w",
          "\\W",
          "\\d",
          "\\s",
          "[ab]",
          "[Aa]",
          "[^a]",
          "[]a]",
          "[a-z&&[^b]]",
          "\\p{Lu}",
          "\\x61",
          "\\r",
          "\\Qa-\\E");
  private static final List<String> ANCHORS = List.of("^", "$", "\\b", "(?i)", "(?-i)");
  private static final List<String> GROUPS = List.of("(", "(", "(?:", "(?i:", "(?=", "(?!", "(?>");
  private static final List<String> COUNTS =
      List.of("", "", "", "", "", "?", "*", "+", "*?", "{2}", "{0,2}", "{2,}", "++");

  @Property(tries = 3000, seed = "1")
  void the_same_lines_match_as_with_the_jdk(@ForAll Random random, @ForAll boolean anyCase) {
    String pattern = pattern(random, 2);
    List<String> lines = Stream.generate(() -> line(random)).limit(20).toList();
    var reference = Dialect.compile(pattern, anyCase);

    assertThat(matching(LinePattern.regex(pattern, anyCase), lines, random.nextBoolean()))
        .as(pattern)
        .isEqualTo(lines.stream().filter(reference.asPredicate()).toList());
  }

  @Property(tries = 3000, seed = "2")
  void any_text_is_compiled_or_refused_with_a_reason(@ForAll Random random) {
    String signs = "()[]{}\\|?*+^$<>=!:-,12aQEPkpxi&";
    String pattern =
        random
            .ints(random.nextInt(9), 0, signs.length())
            .mapToObj(i -> "" + signs.charAt(i))
            .collect(joining());
    var lines = List.of("a", "a1", "(a)", "x-i", "2:]");
    List<String> found;
    try {
      found = matching(LinePattern.regex(pattern, false), lines, false);
    } catch (Refusal refusal) {
      assertThat(refusal.problem().code()).isEqualTo(ErrorCode.INVALID_PATTERN);
      return;
    }
    var reference = Dialect.compile(Dialect.toJava(pattern), false).asPredicate();
    assertThat(found).as(pattern).isEqualTo(lines.stream().filter(reference).toList());
  }

  @Property(tries = 500, seed = "3")
  void a_literal_is_found_at_every_alignment(@ForAll Random random) {
    String text = line(random) + "a";
    List<String> lines =
        Stream.generate(() -> ".".repeat(random.nextInt(40)) + line(random) + line(random) + "A")
            .limit(30)
            .toList();

    assertThat(matching(LinePattern.literal(text, true), lines, false))
        .isEqualTo(lines.stream().filter(line -> lower(line).contains(lower(text))).toList());
  }

  @Property(tries = 500, seed = "4")
  void any_of_many_words_is_found_at_every_alignment(@ForAll Random random) {
    int shortest = 4 + random.nextInt(8);
    List<String> words =
        Stream.generate(() -> letters(random, shortest + random.nextInt(3)))
            .limit(2 + random.nextInt(12))
            .toList();
    List<String> lines =
        Stream.generate(
                () ->
                    letters(random, random.nextInt(9))
                        + pick(random, words).substring(random.nextInt(2))
                        + letters(random, random.nextInt(2)))
            .limit(30)
            .toList();
    String pattern = String.join("|", words);

    assertThat(matching(LinePattern.regex(pattern, false), lines, false))
        .isEqualTo(lines.stream().filter(Pattern.compile(pattern).asPredicate()).toList());
  }

  @Property(tries = 2000, seed = "5")
  void a_file_is_passed_over_undecoded_only_if_it_is_utf8(@ForAll Random random) {
    byte[] bytes = (line(random) + line(random)).replace("😀", "").getBytes(UTF_8);
    assertThat(Utf8.isPlainly(bytes, bytes.length)).isTrue();

    if (bytes.length > 0) {
      bytes[random.nextInt(bytes.length)] =
          (byte) List.of(0x41, 0x80, 0xc1, 0xd0, 0xe9, 0xf0).get(random.nextInt(6)).intValue();
    }
    assertThat(Utf8.isPlainly(bytes, bytes.length))
        .isEqualTo(new String(bytes, UTF_8).indexOf(0xfffd) < 0);
  }

  @ParameterizedTest
  @CsvSource({
    "^[[:upper:]][[:digit:]]$, A1, a1",
    "(?P<c>.)(?P=c), abba, abab",
    "(?<=\\$)\\d+, $12, 12",
    "(\\w+) \\1, so so, so no"
  })
  void spellings_from_other_tools_and_irregular_patterns_work(String regex, String yes, String no) {
    assertThat(matching(LinePattern.regex(regex, false), List.of(no, yes), true))
        .containsExactly(yes);
  }

  @Test
  void nested_repeats_take_linear_time() {
    var lines = List.of("y" + "x".repeat(100_000), "xxy");

    assertThat(matching(LinePattern.regex("(x+x+)+y", false), lines, false)).containsExactly("xxy");
  }

  @Test
  void a_pattern_with_more_states_than_the_table_holds_still_matches_rightly() {
    var random = new Random(4);
    List<String> lines =
        Stream.generate(
                () -> random.ints(60, 'a', 'c').mapToObj(Character::toString).collect(joining()))
            .limit(400)
            .toList();

    assertThat(matching(LinePattern.regex("a.{14}$", false), lines, false))
        .isEqualTo(lines.stream().filter(line -> line.charAt(45) == 'a').toList());
  }

  @ParameterizedTest
  @MethodSource("endlessPatterns")
  void the_checkpoint_ends_a_match_that_would_never_end(String regex) {
    var stop = new IllegalStateException();
    LineFinder finder =
        LinePattern.regex(regex, false)
            .finder(
                () -> {
                  throw stop;
                });
    byte[] text = ("x".repeat(60) + "\n").getBytes(UTF_8);
    finder.reset(text, text.length);

    assertThatThrownBy(() -> finder.next(0)).isSameAs(stop);
  }

  static List<String> endlessPatterns() {
    return List.of("(x+x+)+\\1\\d", "(|)".repeat(60) + "(?!)", "^?".repeat(60) + "(?!)");
  }

  @ParameterizedTest
  @CsvSource({"hit(, position 4", "a\\nb, within one line", "(?x)a b, flag"})
  void a_bad_pattern_is_refused_with_the_reason(String regex, String reason) {
    assertThatThrownBy(() -> LinePattern.regex(regex, false))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
    assertThat(matching(LinePattern.literal(regex, false), List.of(regex), false)).hasSize(1);
  }

  private static List<String> matching(LinePattern pattern, List<String> lines, boolean crlf) {
    byte[] text =
        lines.stream()
            .map(line -> line + (crlf ? "\r\n" : "\n"))
            .collect(joining())
            .getBytes(UTF_8);
    LineFinder finder = pattern.finder(() -> {});
    finder.reset(text, text.length);
    var found = new ArrayList<String>();
    for (int at = finder.next(0);
        at >= 0;
        at = finder.next(Words.lineEnd(text, at, text.length) + 1)) {
      found.add(lines.get(Words.countLines(text, 0, at)));
    }
    return found;
  }

  private static String pattern(Random random, int depth) {
    var pattern = new StringBuilder();
    for (int i = random.nextInt(4); i >= 0; i--) {
      int kind = random.nextInt(10);
      if (kind == 0) {
        pattern.append(pick(random, ANCHORS));
      } else if (kind == 1) {
        pattern.append('|');
      } else if (kind < 4 && depth > 0) {
        // A group that can match nothing is not repeated: the JDK gives up on such loops early.
        String body = "(?:" + pattern(random, depth - 1) + ")";
        pattern.append(pick(random, GROUPS)).append(body);
        pattern.append(random.nextBoolean() ? ")" : "a)" + pick(random, COUNTS));
      } else {
        pattern.append(pick(random, ATOMS)).append(pick(random, COUNTS));
      }
    }
    return pattern.toString();
  }

  private static String line(Random random) {
    return Stream.generate(() -> pick(random, LETTERS))
        .limit(random.nextInt(7))
        .collect(joining())
        .replaceAll("\r+$", "");
  }

  private static String letters(Random random, int count) {
    return random.ints(count, 0, 6).mapToObj(i -> "qzQZ_7".substring(i, i + 1)).collect(joining());
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
