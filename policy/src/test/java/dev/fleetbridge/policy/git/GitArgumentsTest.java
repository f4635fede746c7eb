package dev.fleetbridge.policy.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.policy.commands.Argv;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitArgumentsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-c core.pager=x log",
        "-C /tmp status",
        "--git-dir=x log",
        "log --output=x",
        "log --outp x",
        "diff --no-index a b",
        "fetch --upload-pack=x",
        "push --receive-pack x",
        "clone -c a=b x",
        "clone -qu x y",
        "rebase -x x",
        "rebase -m --exec=x",
        "submodule --quiet foreach x",
        "stash show -p"
      })
  void escapes_are_refused(String line) {
    assertThatThrownBy(() -> GitEscapes.refuse(words(line)))
        .hasMessageContaining("COMMAND_DENIED: The git tool refuses");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "switch -c new",
        "commit -C HEAD",
        "commit -m --output",
        "clone -bdocs x",
        "push -u origin main",
        "restore --worktree a",
        "ls-files --exclude-standard",
        "--version"
      })
  void their_look_alikes_are_not(String line) {
    assertThatNoException().isThrownBy(() -> GitEscapes.refuse(words(line)));
  }

  @Test
  void a_value_is_never_taken_for_an_operand_or_an_option() {
    assertThat(GitRead.of(words("log main --author -p -n 3 -5 -- -x")))
        .contains(new GitRead("log", words("--author=-p -n3 -5"), words("main"), words("-- -x")));
    assertThatThrownBy(() -> GitRead.of(List.of("log", "-S", "", "x")))
        .hasMessageContaining("lacks its value");
  }

  @Property(seed = "1", tries = 200)
  void a_line_gives_back_its_words(
      @ForAll
          List<@Chars({'a', ' ', '\'', '"', '$', '\\', ';', '\n', '*', '#', '='}) String>
              arguments) {
    List<String> words = Stream.concat(Stream.of("git"), arguments.stream()).toList();

    assertThat(Argv.parse(Argv.line(words), false)).isEqualTo(words);
  }

  private static List<String> words(String line) {
    return List.of(line.split(" "));
  }
}
