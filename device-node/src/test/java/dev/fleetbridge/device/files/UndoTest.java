package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest extends FileToolTest {
  @Test
  void changes_survive_a_restart_and_an_undo_can_be_undone() throws IOException {
    files.put("a.txt", "one");
    String edit = idOf(files.edit("a.txt", "one", "two"));
    files.restart("");

    String undo = idOf(files.call("undo_change"));
    assertThat(files.get("a.txt")).isEqualTo("one");
    assertThat(files.call("list_changes").text())
        .contains("undo_change of " + edit, "a.txt (undone)");
    assertRefused(
        files.call("undo_change", "change_id", edit), ErrorCode.CONFLICT, "undone already");
    assertRefused(files.call("undo_change"), ErrorCode.NOT_FOUND, "no change left");
    files.call("undo_change", "change_id", undo).text();
    assertThat(files.get("a.txt")).isEqualTo("two");
    files.call("undo_change").text();
    assertThat(files.get("a.txt")).isEqualTo("one");
  }

  @Test
  void an_undo_refuses_and_names_the_file_if_it_changed_since() throws IOException {
    files.put("edited", "one");
    files.put("log", "one");
    files.put("folder/file", "one");
    Map<String, String> changes =
        Map.of(
            "edited", idOf(files.edit("edited", "one", "two")),
            "log", idOf(files.write("log", "two", "append")),
            "created", idOf(files.write("created", "two", "create")),
            "moved", idOf(files.move("folder", "moved")));
    for (String path : List.of("edited", "log", "created", "moved/file")) {
      files.put(path, files.get(path).toUpperCase(Locale.ROOT));
    }
    Map<String, String> before = files.tree();

    changes.forEach(
        (name, id) ->
            assertRefused(
                files.call("undo_change", "change_id", id),
                ErrorCode.CONFLICT,
                files.root + "/" + name,
                "has changed since"));

    assertThat(files.tree()).isEqualTo(before);
  }

  @Test
  void a_change_belongs_to_its_caller() throws IOException {
    String id = idOf(files.write("a.txt", "x", "create"));

    assertThat(files.call("list_changes").by("bob").text()).isEqualTo("0 changes");
    assertRefused(files.call("undo_change", "change_id", id).by("bob"), ErrorCode.NOT_FOUND);
    assertRefused(files.call("undo_change").by("bob"), ErrorCode.NOT_FOUND);
    assertThat(files.call("undo_change", "change_id", id).text()).startsWith("Undid " + id);
  }

  @Test
  void an_undo_obeys_the_policy_of_today() throws IOException {
    files.write("a.db", "x", "create").text();
    files.restart(", deny: ['*.db']");

    assertRefused(files.call("undo_change"), ErrorCode.PATH_DENIED);
    assertThat(files.get("a.db")).isEqualTo("x");
  }

  @Test
  void an_undo_that_brings_back_a_hook_inside_a_folder_waits_for_approval() throws IOException {
    files.put("repo/.git/hooks/pre-commit", "x");
    var operations =
        List.of(
            Map.of("op", "delete", "path", "repo", "recursive", true),
            Map.of("op", "create", "path", "repo", "content", ""));
    files.call("apply_patch", "operations", operations).approved(Risk.Kind.PROTECTED_FILE).text();

    assertRefused(files.call("undo_change"), ErrorCode.APPROVAL_REQUIRED, "hooks");
    files.call("undo_change").approved(Risk.Kind.PROTECTED_FILE).text();

    assertThat(files.get("repo/.git/hooks/pre-commit")).isEqualTo("x");
  }

  @Test
  void recovery_leaves_a_file_that_changed_after_the_crash_and_rescues_its_old_bytes()
      throws IOException {
    List<String> names = List.of("a", "b", "c");
    for (String name : names) {
      files.put(name, "old");
    }
    files
        .call(
            "apply_patch",
            "operations",
            names.stream()
                .map(name -> Map.of("op", "update", "path", name, "content", "new"))
                .toList())
        .text();
    // The state that a crash leaves just before the last file is replaced.
    Path entry = files.home.resolve("journal").toFile().listFiles()[0].toPath();
    Files.move(entry, Path.of(entry.toString().replace(".change", ".pending")));
    files.put("c", "old");
    files.put("b", "the owner's");

    files.restart("");

    assertThat(List.of(files.get("a"), files.get("b"), files.get("c")))
        .containsExactly("old", "the owner's", "old");
    assertThat(files.device().node().capabilities().describe())
        .anyMatch(line -> line.contains("/b changed while"));
    assertThat(entry.getParent().toFile().listFiles()[0]).hasContent("old");
  }

  @Test
  void an_append_is_journalled_without_the_file() throws IOException {
    files.put("big.log", "line\n".repeat(400_000));

    files.write("big.log", "more\n", "append").text();

    assertThat(files.home.resolve("journal").toFile().listFiles())
        .singleElement()
        .matches(file -> file.length() < 1000);
    files.call("undo_change").text();
    assertThat(files.root.resolve("big.log")).hasSize(2_000_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"max_changes: 3", "max_bytes: 35000"})
  void the_oldest_changes_are_forgotten_past_a_limit(String limit) throws IOException {
    files.restart(", journal: {" + limit + "}");
    for (int i = 0; i < 6; i++) {
      files.write("a", String.valueOf(i).repeat(10_000), "rewrite").text();
    }

    assertThat(files.call("list_changes").text()).startsWith("3 changes");
    files.restartAfter(Duration.ofDays(31));
    await().until(() -> files.call("list_changes").text().equals("0 changes"));
  }

  @Test
  void a_damaged_journal_entry_is_never_written_back() throws IOException {
    files.put("a.txt", "precious");
    files.write("a.txt", "new", "rewrite").text();
    Path entry = files.home.resolve("journal").toFile().listFiles()[0].toPath();
    byte[] bytes = Files.readAllBytes(entry);
    bytes[bytes.length - 6] ^= 1;
    Files.write(entry, bytes);

    assertRefused(files.call("undo_change"), ErrorCode.IO_ERROR, "damaged");
    assertThat(files.get("a.txt")).isEqualTo("new");
  }

  private static String idOf(TestDevice.Pending call) {
    return call.json().get("change_id").asText();
  }
}
