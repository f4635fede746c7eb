package dev.fleetbridge.bench.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatchesTest {
  private static Matches of(String... lines) {
    return Matches.of(Stream.of(lines));
  }

  @Test
  void order_line_ends_and_the_cutting_of_long_lines_do_not_matter() {
    assertThat(of("b:1:x\r", "a:2:y", "c:3:[Omitted long matching line]"))
        .isEqualTo(of("a:2:y", "c:3:" + "z".repeat(2000), "b:1:x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a:1:x", "a:1:x b:3:y", "a:1:x b:2:z", "a:1:x b:2:y b:2:y"})
  void a_missing_moved_changed_or_doubled_match_is_wrong(String found) {
    assertThatThrownBy(() -> of(found.split(" ", -1)).mustEqual(of("a:1:x", "b:2:y")))
        .hasMessageContaining("expected 2 matches");
  }
}
