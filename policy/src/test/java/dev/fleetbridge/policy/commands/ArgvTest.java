package dev.fleetbridge.policy.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgvTest {
  @Test
  void quotes_group_words_and_nothing_is_expanded() {
    assertThat(Argv.parse("git commit -m 'a; b' \"c \\\"d\\\"\" e\\ f '' $HOME *\n", false))
        .containsExactly("git", "commit", "-m", "a; b", "c \"d\"", "e f", "", "$HOME", "*");
  }

  @Test
  void on_windows_a_backslash_is_part_of_a_path() {
    assertThat(Argv.parse("git -C \"C:\\my work\\\" add a\\b", true))
        .containsExactly("git", "-C", "C:\\my work\\", "add", "a\\b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ls; id",
        "ls && id",
        "ls | id",
        "ls > f",
        "ls $(id)",
        "ls \"`id`\"",
        "ls\nid",
        "ls &"
      })
  void what_needs_a_shell_is_refused(String line) {
    assertThatThrownBy(() -> Argv.parse(line, false))
        .hasMessageContainingAll("COMMAND_DENIED", "needs a shell");
  }

  @Test
  void a_broken_line_is_named_as_such() {
    assertThatThrownBy(() -> Argv.parse("echo 'a", false)).hasMessageContaining("unclosed");
    assertThatThrownBy(() -> Argv.parse(" # nothing", false)).hasMessageContaining("no program");
  }

  @Property(seed = "1", tries = 200)
  void any_words_survive_quoting(@ForAll @NotEmpty List<String> words) {
    String line =
        words.stream().map(word -> "'" + word.replace("'", "'\\''") + "'").collect(joining(" "));

    assertThat(Argv.parse(line, false)).isEqualTo(words);
  }
}
