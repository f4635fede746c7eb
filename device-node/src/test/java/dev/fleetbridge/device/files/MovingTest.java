package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.files.DeleteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MovingTest extends FileToolTest {
  @Test
  void a_move_never_overwrites() throws IOException {
    files.put("a", "new");
    files.put("b", "keep");

    assertRefused(files.move("a", "b"), ErrorCode.ALREADY_EXISTS);
    assertRefused(files.move("a", "sub/"), ErrorCode.INVALID_ARGUMENT, "such as sub/a");
    files.move("a", "sub/c").text();

    assertThat(files.get("b")).isEqualTo("keep");
    assertThat(files.get("sub/c")).isEqualTo("new");
    assertRefused(files.move("sub", "sub/inner"), ErrorCode.INVALID_ARGUMENT, "into itself");
    assertRefused(files.move("a", "d"), ErrorCode.NOT_FOUND);
  }

  @Test
  void a_move_carries_nothing_into_or_out_of_hiding() throws IOException {
    files.put(".cursor/mcp.json", "token");
    files.put("plain/mcp.json", "visible");
    files.put(".env", "token");
    Map<String, String> before = files.tree();

    assertRefused(files.move(".cursor", "shown"), ErrorCode.PATH_DENIED, "something hidden");
    assertRefused(files.move(".env", "shown"), ErrorCode.PATH_DENIED, "is hidden");
    assertRefused(files.move("plain", "sub/.cursor"), ErrorCode.PATH_DENIED, "something hidden");
    assertThat(files.tree()).isEqualTo(before);
    assertThat(files.move("plain", "other").text()).startsWith("Moved");
  }

  @Test
  void a_deleted_folder_waits_in_the_trash_and_comes_back_whole() throws IOException {
    files.put("d/e/a.txt", "text");
    Map<String, String> before = files.tree();

    assertRefused(files.call("delete_file", "path", "d"), ErrorCode.NOT_EMPTY, "recursive=true");
    String id = files.delete("d").json().get("trash_id").asText();

    assertThat(files.call("list_directory", "path", ".").text()).endsWith("0 entries");
    assertThat(files.call("list_deleted").text())
        .contains("1 item", id, "directory 4 bytes " + files.root + "/d");
    assertRefused(files.delete(PathRules.TRASH), ErrorCode.PATH_DENIED);
    Path taken = files.put("d", "in the way");
    assertRefused(files.call("restore_deleted", "trash_id", id), ErrorCode.ALREADY_EXISTS);
    Files.delete(taken);
    files.call("restore_deleted", "trash_id", id).text();
    assertThat(files.tree()).isEqualTo(before);
    assertRefused(files.call("restore_deleted", "trash_id", id), ErrorCode.NOT_FOUND);
  }

  @Test
  void a_root_or_a_folder_with_something_hidden_is_never_deleted() throws IOException {
    files.put("d/deep/.env", "token");
    files.put("e/inner/a", "");
    files.restart(", roots: ['" + files.root + "', '" + files.root + "/e/inner']");

    assertRefused(files.delete("."), ErrorCode.PATH_DENIED, "is a root");
    assertRefused(files.delete("e"), ErrorCode.PATH_DENIED, "is a root");
    assertRefused(files.delete("d"), ErrorCode.PATH_DENIED, "something hidden");
    assertThat(files.delete("e/inner/a").text()).contains("to the trash");
  }

  @Test
  void a_link_is_deleted_itself_and_its_target_stays() throws IOException {
    Path outside = Files.writeString(base.resolve("outside"), "keep");
    Path link = Files.createSymbolicLink(files.root.resolve("link"), outside);

    files.delete("link").text();

    assertThat(Files.isSymbolicLink(link)).isFalse();
    assertThat(outside).hasContent("keep");
  }

  @Test
  void a_forged_note_cannot_restore_outside_the_roots() throws IOException {
    files.put("a", "text");
    String id = files.delete("a").json().get("trash_id").asText();
    Path note = files.root.resolve(PathRules.TRASH).resolve(id.replace("test_", "") + ".json");
    Files.writeString(note, Files.readString(note).replace("\"a\"", "\"../escaped\""));

    assertRefused(files.call("restore_deleted", "trash_id", id), ErrorCode.PATH_DENIED);
    assertRefused(files.call("restore_deleted", "trash_id", "test_../../a"), ErrorCode.NOT_FOUND);
    assertThat(base.resolve("escaped")).doesNotExist();
  }

  @Test
  void a_permanent_delete_waits_for_approval_and_a_disabled_one_is_refused() throws IOException {
    Path file = files.put("d/a", "text");
    files.restart(", delete: disabled");
    assertRefused(files.delete("d"), ErrorCode.TOOL_DISABLED);
    assertRefused(files.patch("--- a/d/a\n+++ /dev/null\n"), ErrorCode.POLICY_DENIED);
    files.restart(", delete: permanent");

    assertRefused(files.delete("d"), ErrorCode.APPROVAL_REQUIRED, "permanently");
    assertThat(file).exists();
    files.delete("d").approved(Risk.Kind.PERMANENT_DELETE).text();

    assertThat(files.root).isEmptyDirectory();
  }

  @Test
  void a_full_trash_refuses_more_and_empties_only_with_age() throws IOException {
    files.restart(", max_delete_entries: 2, trash: {max_bytes: 10}");
    files.put("a", "123456");
    files.put("d/b", "123456");
    files.put("d/c", "");

    files.delete("a").text();
    assertRefused(files.delete("d/b"), ErrorCode.TOO_LARGE, "trash purge");
    assertRefused(files.delete("d"), ErrorCode.TOO_LARGE, "max_delete_entries");
    files.restartAfter(Duration.ofDays(31));

    await().until(() -> files.call("list_deleted").text().startsWith("0 items"));
  }

  @Test
  void every_way_of_changing_a_file_that_runs_later_waits_for_approval() throws Exception {
    files.put("repo/.git/config", "old\n");
    files.put("staged/tasks.json", "{}");
    files.put(".zshrc", "x");
    Files.createSymbolicLink(files.root.resolve("alias"), Path.of("repo/.git/config"));
    Files.createSymbolicLink(files.root.resolve("link"), Path.of("staged"));
    String trashId =
        files.delete(".zshrc").approved(Risk.Kind.PROTECTED_FILE).json().get("trash_id").asText();
    Map<String, String> before = files.tree();

    for (TestDevice.Pending call :
        List.of(
            files.write("repo/.git/hooks/pre-commit", "x", "create"),
            files.write("other/.git", "gitdir: ../staged", "create"),
            files.write("repo/.GIT/CONFIG", "x", "append"),
            files.edit("alias", "old", "new"),
            files.patch("--- /dev/null\n+++ b/.bashrc\n@@ -0,0 +1 @@\n+x\n"),
            files.move("staged", ".vscode"),
            files.move("link", ".vscode"),
            files.move("repo/.git", "plain"),
            files.delete("repo"),
            files.call("restore_deleted", "trash_id", trashId),
            files.call("undo_change"))) {
      assertRefused(call, ErrorCode.APPROVAL_REQUIRED, "run later");
    }
    assertThat(
            files
                .device()
                .node()
                .capabilities()
                .risksOf(ToolCatalog.of(DeleteFile.class), new DeleteFile("repo", true), "caller"))
        .extracting(Risk::kind)
        .containsExactly(Risk.Kind.PROTECTED_FILE);

    assertThat(files.tree()).isEqualTo(before);
    files.edit("alias", "old", "new").approved(Risk.Kind.PROTECTED_FILE).text();
    assertThat(files.get("repo/.git/config")).isEqualTo("new\n");
  }
}
