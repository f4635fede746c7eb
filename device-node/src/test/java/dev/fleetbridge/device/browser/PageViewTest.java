package dev.fleetbridge.device.browser;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.tools.browser.PageLines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageViewTest {
  private static PageView page(String document, List<String> lines) {
    return new PageView(
        document,
        "http://a.test/",
        "A",
        lines.stream().map(line -> line + "\n").collect(joining()),
        false);
  }

  @Test
  void paging_gives_every_line_once_and_keeps_to_the_budget() {
    var random = new Random(11);
    for (int round = 0; round < 200; round++) {
      List<String> lines =
          IntStream.range(0, 1 + random.nextInt(40))
              .mapToObj(n -> n + "x".repeat(random.nextInt(80)))
              .toList();
      int budget = 1 + random.nextInt(300);
      var read = new ArrayList<String>();
      for (Integer offset = 0; offset != null; ) {
        PageLines stretch = page("a", lines).stretch("tab", offset, budget);
        assertThat(stretch.content().length() <= budget || stretch.content().lines().count() == 1)
            .isTrue();
        read.addAll(stretch.content().lines().toList());
        offset = stretch.nextOffset();
      }
      assertThat(read).isEqualTo(lines);
    }
  }

  @Test
  void a_difference_tells_new_changed_and_gone_lines_apart() {
    PageView before = page("a", List.of("[a1] textbox", "\"Row\"", "\"Row\"", "[a2] button"));
    PageView after = page("a", List.of(" \"Row\"", "[a1] textbox value=\"x\"", "[a3] link"));

    assertThat(SnapshotDiff.between(Optional.of(before), after).lines())
        .containsExactly("~ [a1] textbox value=\"x\"", "+ [a3] link", "- \"Row\"", "- [a2] button");
    assertThat(SnapshotDiff.between(Optional.of(after), after)).isEmpty();
  }

  @Test
  void a_large_difference_and_a_new_page_say_what_they_left_out() {
    PageView large = page("a", IntStream.range(0, 5000).mapToObj(n -> "line " + n).toList());

    assertThat(SnapshotDiff.between(Optional.of(page("a", List.of())), large))
        .hasSizeLessThan(SnapshotDiff.MAX_CHARS + 100)
        .contains("more changes");
    assertThat(SnapshotDiff.between(Optional.of(page("b", List.of())), large))
        .hasSizeLessThan(SnapshotDiff.MAX_CHARS + 100)
        .contains("5000 lines in all");
  }
}
