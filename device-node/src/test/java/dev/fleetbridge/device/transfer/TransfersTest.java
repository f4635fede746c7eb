package dev.fleetbridge.device.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What arrives, and what it may replace. */
class TransfersTest extends CopyEnds {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, Pieces.DATA_BYTES, 3 * Pieces.DATA_BYTES + 1})
  void a_file_arrives_whole_with_its_checksum(int size) throws IOException {
    byte[] bytes = noise("a.bin", size);

    JsonNode result = copy("a.bin", "new/folder/", false).json();

    assertThat(root.resolve("new/folder/a.bin")).hasBinaryContent(bytes);
    assertThat(result.path("sha256").asText()).isEqualTo(Sha256.hex(bytes));
    assertThat(inTrash()).isEmpty();
  }

  @Test
  void pieces_may_come_twice_and_out_of_order_and_nothing_shows_until_the_last()
      throws IOException {
    byte[] bytes = noise("a.bin", 4 * Pieces.DATA_BYTES);
    List<Piece> pieces = piecesOf("a.bin");
    TestDevice.Pending copy = receive("b.bin", false);

    for (int index : new int[] {0, 0, 3, 1, 3, 0, 1}) {
      assertThat(deliver(copy, pieces.get(index)).hasFailure()).isFalse();
      assertThat(root.resolve("b.bin")).doesNotExist();
    }
    deliver(copy, pieces.get(2));

    copy.text();
    assertThat(root.resolve("b.bin")).hasBinaryContent(bytes);
    assertThat(copy.progress()).first().isEqualTo("25%, 0.3 of 1.0 MB");
    assertThat(
            device
                .step(copy.id(), CopyStep.newBuilder().setDeliver(pieces.get(2)))
                .problem()
                .code())
        .isEqualTo(ErrorCode.SESSION_ENDED);
  }

  @Test
  void a_folder_keeps_its_shape_and_modes_and_says_what_was_left_out() throws IOException {
    for (int i = 0; i < 1500; i++) {
      put("src/many/" + "n".repeat(200) + i, "" + i);
    }
    Files.createDirectories(root.resolve("src/empty"));
    Files.setAttribute(put("src/bin/run", "#!"), "unix:mode", 04700);
    put("src/config/.env", "secret");
    put("src/only-there/x", "x");
    Files.createSymbolicLink(root.resolve("src/bin/inside"), Path.of("../empty"));
    Files.createSymbolicLink(root.resolve("src/outside"), base);
    restart("", ", deny: [dst/only-there]", Pieces.IDLE_LIMIT);

    String reply = copy("src", "dst", false).text();

    assertThat(reply)
        .startsWith("Copied 1501 files")
        .contains(
            "Left out: 3",
            "config/*: an entry that is hidden",
            "only-there: hidden",
            "outside: a link")
        .doesNotContain(".env");
    assertThat(root.resolve("dst").toFile().list())
        .containsExactlyInAnyOrder("many", "empty", "bin", "config");
    assertThat(root.resolve("dst/config")).isEmptyDirectory();
    assertThat(root.resolve("dst/many/" + "n".repeat(200) + 1499)).hasContent("1499");
    assertThat((int) Files.getAttribute(root.resolve("dst/bin/run"), "unix:mode") & 07777)
        .isEqualTo(0700);
    assertThat(Files.readSymbolicLink(root.resolve("dst/bin/inside")))
        .isEqualTo(Path.of("../empty"));
  }

  @Test
  void undo_moves_a_copy_to_the_trash_without_saving_it_in_the_journal() throws IOException {
    restart("", ", journal: {max_change_bytes: 4096}", Pieces.IDLE_LIMIT);
    byte[] bytes = noise("a.bin", 100_000);
    copy("a.bin", "new/b.bin", false).text();
    Object inode = Files.getAttribute(root.resolve("new/b.bin"), "unix:ino");

    String undo = device.call("undo_change").json().path("change_id").asText();

    assertThat(root.resolve("new")).doesNotExist();
    assertThat(device.call("list_deleted").text()).contains("new/b.bin");
    device.call("undo_change", "change_id", undo).text();
    assertThat(root.resolve("new/b.bin")).hasBinaryContent(bytes);
    assertThat(Files.getAttribute(root.resolve("new/b.bin"), "unix:ino")).isEqualTo(inode);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 100_000})
  void a_file_is_replaced_only_if_asked_and_keeps_its_mode_and_comes_back_on_undo(int size)
      throws IOException {
    restart("", ", journal: {max_change_bytes: 4096}", Pieces.IDLE_LIMIT);
    byte[] bytes = noise("a.bin", size);
    Path old =
        Files.setPosixFilePermissions(
            put("b.bin", "old"), PosixFilePermissions.fromString("rw-------"));

    assertThat(copy("a.bin", "b.bin", false).problem().code()).isEqualTo(ErrorCode.ALREADY_EXISTS);
    copy("a.bin", "b.bin", true).text();

    assertThat(old).hasBinaryContent(bytes);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(old)))
        .isEqualTo("rw-------");
    device.call("undo_change").text();
    assertThat(old).hasContent("old");
  }

  @Test
  void a_folder_replaces_only_a_folder_and_only_one_that_could_be_deleted() throws IOException {
    put("src/new.txt", "new");
    put("dst/old.txt", "old");
    put("keys/.env", "secret");

    assertThat(copy("src/new.txt", "dst", true).problem().code()).isEqualTo(ErrorCode.NOT_A_FILE);
    assertThat(copy("src", "keys", true).problem().code()).isEqualTo(ErrorCode.PATH_DENIED);
    copy("src", "dst", true).text();
    assertThat(root.resolve("dst").toFile().list()).containsExactly("new.txt");
    device.call("undo_change").text();
    assertThat(root.resolve("dst").toFile().list()).containsExactly("old.txt");

    restart("", ", delete: disabled", Pieces.IDLE_LIMIT);
    assertThat(copy("src", "dst", true).problem().code()).isEqualTo(ErrorCode.POLICY_DENIED);
  }

  @Test
  void a_name_taken_during_the_copy_is_not_overwritten() throws IOException {
    noise("a.bin", 2 * Pieces.DATA_BYTES);
    List<Piece> pieces = piecesOf("a.bin");
    TestDevice.Pending copy = receive("b.bin", false);
    deliver(copy, pieces.get(0));
    put("b.bin", "theirs");
    deliver(copy, pieces.get(1));

    assertThat(copy.problem().code()).isEqualTo(ErrorCode.ALREADY_EXISTS);
    assertThat(root.resolve("b.bin")).hasContent("theirs");
    assertThat(inTrash()).isEmpty();
  }

  @Test
  void what_runs_later_needs_approval_also_inside_a_folder() throws IOException {
    put("src/.git/hooks/pre-commit", "run");

    assertThat(copy("src", "dst", false).problem().render())
        .startsWith("APPROVAL_REQUIRED")
        .contains("dst/.git/hooks");
    assertThat(copy("src/.git/hooks/pre-commit", ".bashrc", false).problem().code())
        .isEqualTo(ErrorCode.APPROVAL_REQUIRED);
    assertThat(root.toFile().list()).containsExactly("src");

    TestDevice.Pending approved =
        device
            .call("copy_file", "source", "src", "destination", "dst")
            .approved(Risk.Kind.PROTECTED_FILE)
            .send();
    deliver(approved, piecesOf("src").getFirst());
    assertThat(approved.text()).startsWith("Copied 1 file,");
  }

  @Test
  void a_strict_device_sends_but_does_not_receive() throws IOException {
    restart("profile: strict\n", "", Pieces.IDLE_LIMIT);
    put("a.txt", "a");

    assertThat(piecesOf("a.txt")).hasSize(1);
    assertThat(receive("b.txt", false).problem().code()).isEqualTo(ErrorCode.TOOL_DISABLED);
  }

  @Test
  void a_source_that_changes_midway_is_not_copied_torn() throws IOException {
    noise("a.bin", 2 * Pieces.DATA_BYTES);
    String id = open("a.bin");
    assertThat(fetch(id, 0)).extracting(Reply::getPiece).isEqualTo(fetch(id, 0).getPiece());
    Files.writeString(root.resolve("a.bin"), "more", StandardOpenOption.APPEND);

    assertThat(fetch(id, 1).getFailure().getCode()).isEqualTo("CONFLICT");
  }
}
