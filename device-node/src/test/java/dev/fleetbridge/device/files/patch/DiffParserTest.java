package dev.fleetbridge.device.files.patch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.files.editing.SavedText;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DiffParserTest {
  private static final List<String> PIECES =
      List.of(
          "--- a/f",
          "+++ b/f",
          "--- /dev/null",
          "+++ /dev/null",
          "@@",
          "@@ -1 +1 @@",
          "@@ -0,0 +1 @@",
          "@@ -9,0 +1,0 @@",
          "diff --git a/f b/f",
          "diff --git \"",
          "rename from f",
          "rename to g",
          "*** Update File: f",
          "*** End of File",
          "\\ No newline",
          "",
          " a",
          "-a",
          "+b",
          "-",
          "+",
          "+\r",
          "```",
          "words");

  @Property(seed = "1", tries = 3000)
  void any_jumble_of_diff_lines_is_applied_or_refused_with_a_reason(@ForAll long seed) {
    var random = new Random(seed);
    String diff =
        (random.nextBoolean() ? "--- a/f\n+++ b/f\n" : "")
            + random
                .ints(random.nextInt(9), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining("\n"));
    byte[] file = List.of("", "a", "a\n", "\na\r\na").get(random.nextInt(4)).getBytes(UTF_8);
    try {
      for (FileDiff parsed : DiffParser.parse(diff)) {
        assertThat(parsed.oldPath() != null || parsed.newPath() != null).isTrue();
        Hunks.apply(SavedText.of(Path.of("f"), file, null), parsed.hunks(), 1000, new Effort());
      }
    } catch (Refusal refusal) {
      assertThat(refusal.problem().code())
          .isIn(ErrorCode.INVALID_PATCH, ErrorCode.NO_MATCH, ErrorCode.MATCH_COUNT);
    }
  }
}
