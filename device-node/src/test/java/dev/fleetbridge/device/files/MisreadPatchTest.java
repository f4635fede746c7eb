package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Patches that a lenient reader would report as applied, having done something else. */
class MisreadPatchTest extends FileToolTest {
  private static final String CHANGE = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*** Begin Patch\n*** Add File: n\n%sone\n%stwo\n*** End Patch\n",
        "*** Begin Patch\n*** Add File: n\n+one\n%stwo\n*** End Patch\n",
        "--- /dev/null\n+++ b/n\n@@ -0,0 +1,2 @@\n%sone\n%stwo\n\nThat is all.\n",
        "```diff\n--- /dev/null\n+++ b/n\n@@\n+one\n%stwo\n```\nThat is all.\n"
      })
  void a_new_file_whose_lines_lack_their_plus_is_refused_and_not_cut_short(String diff)
      throws IOException {
    assertRefused(files.patch(diff.formatted("", "")), ErrorCode.INVALID_PATCH, "Line ");
    assertThat(files.tree()).containsOnlyKeys("");

    files.patch(diff.formatted("+", "+")).text();
    assertThat(files.get("n")).isEqualTo("one\ntwo\n");
  }

  @Test
  void an_unknown_directive_is_refused_and_not_skipped() throws IOException {
    String diff = "*** Begin Patch\n%s*** Add File: n\n+one\n*** End Patch\n";

    assertRefused(
        files.patch(diff.formatted("*** Rename File: a -> b\n")),
        ErrorCode.INVALID_PATCH,
        "Line 2");
    files.patch(diff.formatted("")).text();
    assertThat(files.get("n")).isEqualTo("one\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy to the clipboard", "rename from now on", "new mode of working"})
  void a_line_of_a_commit_message_is_no_header(String line) throws IOException {
    files.put("f", "a\n");

    files.patch("Subject: x\n\n" + line + "\n---\ndiff --git a/f b/f\n" + CHANGE).text();

    assertThat(files.tree()).containsOnlyKeys("", "f");
    assertThat(files.get("f")).isEqualTo("b\n");
  }

  @Test
  void renames_without_a_git_line_are_each_their_own_and_may_end_a_mail() throws IOException {
    files.put("f", "a\n");
    files.put("g", "a\n");
    files.put("h", "h\n");

    files
        .patch(CHANGE + "rename from g\nrename to g2\nrename from h\nrename to h2\n-- \n2.43.0\n")
        .text();

    assertThat(files.tree()).containsOnlyKeys("", "f", "g2", "h2");
    assertThat(files.get("f") + files.get("g2")).isEqualTo("b\na\n");
  }

  @ParameterizedTest
  @CsvSource({"c/n,w/n,n", "b/n,b/n,b/n", "a/b/n,b/b/n,b/n", "c/an n,i/an n,an n"})
  void gits_other_prefixes_do_not_misplace_a_new_file(String left, String right, String path)
      throws IOException {
    String diff =
        "diff --git %s %s\nnew file mode 100644\n--- /dev/null\n+++ %s\n@@ -0,0 +1 @@\n+x\n"
            .formatted(left, right, right);

    files.patch(diff).text();

    assertThat(files.get(path)).isEqualTo("x\n");
  }

  @Test
  void two_names_are_one_file_only_if_one_is_a_backup_of_the_other() throws IOException {
    files.put("f.js", "a\n");
    String diff = "--- f.js\n+++ %s\n@@ -1 +1 @@\n-a\n+b\n";

    assertRefused(files.patch(diff.formatted("f.jsx")), ErrorCode.INVALID_PATCH, "rename from");
    files.patch(diff.formatted("f.js.new")).text();
    assertThat(files.get("f.js")).isEqualTo("b\n");
  }

  @Test
  void a_hunk_does_not_land_above_the_line_that_it_names() throws IOException {
    files.put("f", "def a():\n  return 1\ndef b():\n  return 2\n");
    String diff = "*** Update File: f\n@@ def %s():\n-  return 1\n+  return 3\n";

    assertRefused(files.patch(diff.formatted("b")), ErrorCode.NO_MATCH, "line 2", "def b()");
    files.patch(diff.formatted("a")).text();
    assertThat(files.get("f")).isEqualTo("def a():\n  return 3\ndef b():\n  return 2\n");
  }

  @Test
  void a_copy_of_a_script_can_be_run() throws IOException {
    assertThat(files.put("f", "a\n").toFile().setExecutable(true)).isTrue();

    files.patch("diff --git a/f b/g\ncopy from f\ncopy to g\n").text();

    assertThat(files.root.resolve("g")).isExecutable();
  }

  @Test
  void a_patch_that_would_scan_a_large_file_without_end_is_refused() throws IOException {
    files.put("f", "a" + "\n".repeat(4 << 20));
    var edit = Map.of("old_text", "a", "new_text", "ab", "replace_all", false);
    var update = Map.of("op", "update", "path", "f", "edits", Collections.nCopies(2000, edit));
    var once = Map.of("op", "update", "path", "f", "edits", List.of(edit));

    assertRefused(
        files.call("apply_patch", "operations", List.of(update)), ErrorCode.TOO_LARGE, "scan");
    files.call("apply_patch", "operations", List.of(once)).text();
  }
}
