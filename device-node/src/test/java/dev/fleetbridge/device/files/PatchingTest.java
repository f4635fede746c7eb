package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatchingTest extends FileToolTest {
  @Test
  void a_git_diff_updates_creates_renames_and_deletes_as_one_change() throws IOException {
    files.put("a.txt", "one\ntwo\nthree");
    files.put("old name.txt", "x\n");
    files.put("gone.txt", "bye\n");
    Map<String, String> before = files.tree();

    files
        .patch(
            """
            Subject: a commit

            - with a bullet
            ---
            diff --git a/a.txt b/a.txt
            old mode 100644
            new mode 100755
            index 1..2
            --- a/a.txt
            +++ b/a.txt
            @@ -2,2 +2,2 @@ one
             two
            -three
            \\ No newline at end of file
            +3
            diff --git "a/d/caf\\303\\251.sh" "b/d/caf\\303\\251.sh"
            new file mode 100755
            --- /dev/null
            +++ "b/d/caf\\303\\251.sh"
            @@ -0,0 +1 @@
            +echo
            \\ No newline at end of file
            diff --git a/old name.txt b/d/new name.txt
            rename from old name.txt
            rename to d/new name.txt
            --- a/old name.txt\t
            +++ b/d/new name.txt\t
            @@ -1 +1 @@
            -x
            +y
            diff --git a/an empty b/an empty
            new file mode 100644
            diff --git a/gone.txt b/gone.txt
            deleted file mode 100644
            --- a/gone.txt
            +++ /dev/null
            @@ -1 +0,0 @@
            -bye
            --\s
            2.43.0
            """)
        .text();

    assertThat(files.tree())
        .containsOnlyKeys("", "a.txt", "an empty", "d", "d/café.sh", "d/new name.txt");
    assertThat(files.get("a.txt") + files.get("d/café.sh") + files.get("d/new name.txt"))
        .isEqualTo("one\ntwo\n3\nechoy\n");
    assertThat(files.root.resolve("a.txt")).isExecutable();
    assertThat(files.root.resolve("d/café.sh")).isExecutable();
    files.call("undo_change").text();
    assertThat(files.tree()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--- a/a.txt\n+++ b/a.txt\n@@ -40,9 +40,1 @@\n one\n\n-two\n+2\n",
        "Here it is:\n```diff\n--- a.txt\n+++ a.txt\n@@ ... @@\n-two\n+2\n```\n- I changed two\n",
        "--- a.txt.orig\t2030-01-01\r\n+++ a.txt\t2030-01-02\r\n@@\r\n \r\n-two\r\n+2\r\n\r\n",
        "--- a/a.txt\n+++ b/a.txt\n@@ -3 +2,0 @@\n-two\n@@ -3,0 +3 @@\n+2",
        "*** Begin Patch\n*** Update File: a.txt\n@@ one\n-two\n+2\n three\n*** End Patch"
      })
  void a_diff_as_a_model_writes_it_applies(String diff) throws IOException {
    files.put("sub/a.txt", "one\n\ntwo\nthree\n");

    files.call("apply_patch", "diff", diff, "cwd", "sub").text();

    assertThat(files.get("sub/a.txt")).isEqualTo("one\n\n2\nthree\n");
  }

  @Test
  void a_hunk_that_fits_twice_needs_its_line_number() throws IOException {
    files.put("a.txt", "x\ny\nx\n");

    assertRefused(
        files.patch("--- a/a.txt\n+++ b/a.txt\n@@\n-x\n+z\n"),
        ErrorCode.MATCH_COUNT,
        "line 1 and at line 3");
    files.patch("--- a/a.txt\n+++ b/a.txt\n@@ -3 +3 @@\n-x\n+z\n").text();

    assertThat(files.get("a.txt")).isEqualTo("x\ny\nz\n");
  }

  @Test
  void a_patch_with_any_fault_changes_nothing() throws IOException {
    files.put("a.txt", "one\ntwo\n");
    files.put("b.txt", "b \n");
    String good = "--- a/a.txt\n+++ b/a.txt\n@@ -1,9 +1,9 @@\n-one\n+1\n";
    Map<String, String> before = files.tree();

    assertRefused(
        files.patch(good + "--- a/b.txt\n+++ b/b.txt\n@@ -1 +1 @@\n-b\n+c\n"),
        ErrorCode.NO_MATCH,
        "1! b·");
    assertRefused(
        files.patch(good + "--- /dev/null\n+++ b/b.txt\n@@ -0,0 +1 @@\n+c\n"),
        ErrorCode.ALREADY_EXISTS);
    assertRefused(
        files.patch(good + "--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+c\n"),
        ErrorCode.PATH_DENIED);
    assertRefused(files.patch(good + "two\n+lost\n"), ErrorCode.INVALID_PATCH, "outside any hunk");
    assertRefused(
        files.patch(good + "@@ -1 +1 @@\n-one\n+2\n"), ErrorCode.INVALID_PATCH, "Two hunks");
    assertRefused(
        files.patch("--- a/a.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n"),
        ErrorCode.INVALID_PATCH,
        "does not delete");
    assertRefused(files.patch("just words"), ErrorCode.INVALID_PATCH, "names no file");
    assertThat(files.call("apply_patch", "diff", good, "dry_run", true).text())
        .contains("Would apply 1 operation");

    assertThat(files.tree()).isEqualTo(before);
    assertThat(files.call("list_changes").text()).isEqualTo("0 changes");
  }

  @Test
  void a_step_that_fails_on_the_disk_takes_back_those_before_it() throws IOException {
    files.put("a.txt", "old");
    files.put("b.txt", "b");
    Map<String, String> before = files.tree();
    var operations =
        List.of(
            Map.of("op", "update", "path", "a.txt", "content", "new"),
            Map.of("op", "delete", "path", "b.txt"),
            Map.of("op", "create", "path", "d/" + "n".repeat(300), "content", ""));

    assertRefused(
        files.call("apply_patch", "operations", operations),
        ErrorCode.INVALID_ARGUMENT,
        "too long a name");

    assertThat(files.tree()).isEqualTo(before);
    assertThat(files.home.resolve("journal")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"trash", "permanent"})
  void operations_see_what_earlier_ones_did(String delete) throws IOException {
    files.restart(", delete: " + delete);
    files.put("a", "a a");
    files.put("b", "b");
    files.put("c", "c");
    Map<String, String> before = files.tree();
    var edit = Map.of("old_text", "a", "new_text", "A", "replace_all", true);
    var operations =
        List.of(
            Map.of("op", "update", "path", "a", "edits", List.of(edit)),
            Map.of("op", "rename", "path", "a", "rename_to", "swap"),
            Map.of("op", "rename", "path", "b", "rename_to", "a"),
            Map.of("op", "rename", "path", "swap", "rename_to", "b"),
            Map.of("op", "delete", "path", "c"),
            Map.of("op", "create", "path", "c/inner", "content", "first"),
            Map.of("op", "update", "path", "c/inner", "content", "second"));

    files.call("apply_patch", "operations", operations).text();

    assertThat(List.of(files.get("a"), files.get("b"), files.get("c/inner")))
        .containsExactly("b", "A A", "second");
    files.call("undo_change").text();
    assertThat(files.tree()).isEqualTo(before);
  }
}
