package dev.fleetbridge.device.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchLifecycleTest {
  /** Backtracks for longer than any test on a long run of x. */
  private static final String SLOW = "hit|(x+x+)+\\1\\d";

  private static final String TRAP = "x".repeat(200) + "\n";

  @TempDir Path folder;
  @AutoClose SearchRig rig;

  @Test
  void a_stalled_search_goes_on_past_the_file_and_its_work_really_stops() throws IOException {
    start("stall_ms: 2000");
    var expected = new ArrayList<String>();
    for (String path : List.of("a/1", "b/1", "b/3", "c/1")) {
      rig.write(path, "hit\n");
      expected.add(path + ":1:hit");
    }
    rig.write("b/2", TRAP);

    var search = rig.code(SLOW, "regex", true).structured().send();
    await().until(SearchLifecycleTest::anyThreadBacktracks);
    assertThat(rig.all(rig.code("hit"))).isEqualTo(expected);

    assertThat(rig.all(search)).isEqualTo(expected);
    assertThat(search.json().at("/skipped/named").findValuesAsText("path")).containsExactly("b/2");
    assertThat(search.json().get("files_scanned").asInt()).isEqualTo(4);
    assertThat(search.progress()).contains("1 matches in 1 files");
    await().until(() -> !anyThreadBacktracks());
  }

  @Test
  void a_running_search_can_be_paged_and_stopped_by_its_caller_only() throws IOException {
    JsonNode first = startEndless().within(Duration.ofSeconds(1)).json();
    String id = first.get("search_id").asText();
    assertThat(first.get("status").asText()).isEqualTo("running");
    await().until(() -> SearchRig.rows(rig.page(first, 0, 9)).equals(List.of("a:1:hit")));

    for (String tool : List.of("get_more_search_results", "stop_search")) {
      assertThat(rig.device.call(tool, "search_id", id).by("bob").problem().code())
          .isEqualTo(ErrorCode.NOT_FOUND);
    }
    assertThat(rig.device.call("list_searches").by("bob").text()).isEqualTo("0 searches");
    assertThat(rig.device.call("list_searches").text()).contains(id + "  running  1 results");

    assertThat(rig.device.call("stop_search", "search_id", id).text()).contains("cancelled");
    assertThat(SearchRig.rows(rig.page(first, 0, 9))).containsExactly("a:1:hit");
    await().until(() -> !anyThreadBacktracks());
  }

  @Test
  void cancelling_the_call_ends_the_search() throws IOException {
    var search = startEndless().send();
    await().until(SearchLifecycleTest::anyThreadBacktracks);
    search.cancel();

    assertThat(search.text()).contains("incomplete: cancelled");
    await().until(() -> !anyThreadBacktracks());
  }

  @Test
  void a_search_that_times_out_says_so() throws IOException {
    start("stall_ms: 300000");
    rig.write("trap", TRAP);

    JsonNode page = rig.code(SLOW, "regex", true, "timeout_ms", 100).json();
    assertThat(page.get("timed_out").asBoolean()).isTrue();
    assertThat(page.get("truncated").asBoolean()).isTrue();
    await().until(() -> !anyThreadBacktracks());
  }

  @Test
  void one_caller_cannot_take_every_place() throws IOException {
    startEndless().send();
    for (int i = 1; i < Searches.MAX_RUNNING_PER_CALLER; i++) {
      rig.code(SLOW, "regex", true).send();
    }
    await().until(() -> rig.device.call("list_searches").text().startsWith("8 searches"));

    assertThat(rig.code("hit").problem().code()).isEqualTo(ErrorCode.BUSY);
    assertThat(rig.code("hit").by("bob").text()).contains("a:1:hit");
    rig.close();
    await().until(() -> !anyThreadBacktracks());
  }

  @Test
  void pages_fit_a_reply_and_a_negative_offset_counts_from_the_end() throws IOException {
    start("");
    rig.write("a", ("hit" + ".".repeat(97) + "\n").repeat(2000));

    assertThat(rig.code("hit", "max_results", 5000).text())
        .hasSizeLessThan(Limits.REPLY_CHARS)
        .containsPattern("\\[more: get_more_search_results search_id=test_\\w+ offset=\\d+]$");
    assertThat(rig.all(rig.code("hit", "max_results", 5000))).hasSize(2000).doesNotHaveDuplicates();
    JsonNode search = rig.code("hit", "max_results", 5000).json();
    assertThat(rig.page(search, -3, 2).findValuesAsText("line")).containsExactly("1998", "1999");
    assertThat(rig.page(search, 9999, 2).get("matches")).isEmpty();
  }

  @Test
  void only_a_callers_latest_searches_are_kept() throws IOException {
    start("");
    String oldest = rig.code("a").json().get("search_id").asText();
    String others = rig.code("a").by("bob").json().get("search_id").asText();
    IntStream.range(0, Searches.MAX_KEPT_PER_CALLER).forEach(_ -> rig.code("a").text());

    assertThat(rig.device.call("list_searches").text())
        .startsWith("20 searches")
        .doesNotContain(oldest);
    assertThat(rig.device.call("list_searches").by("bob").text()).contains(others);
  }

  private TestDevice.Pending startEndless() throws IOException {
    start("stall_ms: 300000");
    rig.write("a", "hit\n");
    rig.write("sub/trap", TRAP);
    return rig.code(SLOW, "regex", true);
  }

  private void start(String settings) throws IOException {
    rig = new SearchRig(folder.resolve("root"), folder.resolve("home"), settings);
  }

  private static boolean anyThreadBacktracks() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getName().startsWith("search-"))
        .flatMap(thread -> Stream.of(thread.getValue()))
        .anyMatch(frame -> frame.getClassName().endsWith(".Backtracker"));
  }
}
