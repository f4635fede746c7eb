package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.assertRefused;
import static dev.fleetbridge.device.files.FileDevice.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.link.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What needs root, mounts or other programs. */
@Tag("heavy")
class RealSystemTest extends FileToolTest {
  private @Nullable Path mount;

  @AfterEach
  void unmount() throws Exception {
    if (mount != null) {
      run(base, "umount", mount.toString());
    }
  }

  @ParameterizedTest
  @EnumSource
  void owner_mode_and_extended_attributes_survive_edits_moves_across_file_systems_and_undo(
      Disk disk) throws Exception {
    mountSmallDisk(files.root.resolve("usb"), "1m");
    Path file = files.put("d/a.sh", "old");
    Files.createSymbolicLink(files.root.resolve("d/link"), Path.of("a.sh"));
    run(files.root, "chown", "1234:1234", "d/a.sh");
    run(files.root, "chmod", "2750", "d/a.sh");
    Files.setAttribute(file, "user:tag", "red".getBytes(UTF_8));
    Map<String, String> before = files.tree();
    files.close();
    files = new FileDevice(base, disk, "");

    files.edit("d/a.sh", "old", "new").text();
    files.move("d", "usb/d").text();

    assertThat(files.tree()).containsOnlyKeys("", "usb", "usb/d", "usb/d/a.sh", "usb/d/link");
    assertThat(run(files.root, "stat", "-c", "%u:%g %a", "usb/d/a.sh"))
        .isEqualTo("1234:1234 2750\n");
    files.delete("usb/d").text();
    for (int i = 0; i < 3; i++) {
      files.call("undo_change").text();
    }
    assertThat(files.tree()).isEqualTo(before);
    assertThat(run(files.root, "stat", "-c", "%u:%g %a", "d/a.sh")).isEqualTo("1234:1234 2750\n");
    assertThat(Files.getAttribute(file, "user:tag")).isEqualTo("red".getBytes(UTF_8));
  }

  @Test
  void a_full_disk_loses_nothing() throws Exception {
    mountSmallDisk(files.root.resolve("small"), "256k");
    files.put("small/a", "a".repeat(60_000));
    files.put("small/b", "b".repeat(60_000));
    files.put("big/file", "x".repeat(200_000));
    Map<String, String> before = files.tree();
    String tooMuch = "y".repeat(200_000);
    var operations =
        List.of(
            Map.of("op", "update", "path", "small/a", "content", "short"),
            Map.of("op", "update", "path", "small/b", "content", tooMuch));

    for (TestDevice.Pending call :
        List.of(
            files.write("small/a", tooMuch, "rewrite"),
            files.write("small/a", tooMuch, "append"),
            files.write("small/new/c", tooMuch, "create"),
            files.call("apply_patch", "operations", operations),
            files.move("big", "small/big"))) {
      assertRefused(call, ErrorCode.DISK_FULL);
      assertThat(files.tree()).isEqualTo(before);
    }
    assertThat(files.write("small/a", "fits", "rewrite").text()).startsWith("Rewrote");
  }

  @Test
  void a_change_that_the_journal_has_no_room_for_is_not_made() throws Exception {
    mountSmallDisk(files.home.resolve("journal"), "64k");
    files.put("a", "a".repeat(100_000));

    assertRefused(files.write("a", "new", "rewrite"), ErrorCode.DISK_FULL, "journal");

    assertThat(files.get("a")).hasSize(100_000);
    assertThat(files.write("b", "fits", "create").text()).startsWith("Created");
  }

  @ParameterizedTest
  @EnumSource
  void fifos_and_devices_are_refused_and_not_waited_on(Disk disk) throws Exception {
    files.close();
    files = new FileDevice(base, disk, "");
    run(files.root, "mkfifo", "fifo");
    run(files.root, "mknod", "zero", "c", "1", "5");

    for (String path : List.of("fifo", "zero")) {
      assertRefused(
          files.call("read_file", "path", path), ErrorCode.NOT_A_FILE, "FIFO, socket or device");
      assertRefused(files.write(path, "x", "append"), ErrorCode.NOT_A_FILE);
      assertRefused(files.call("list_directory", "path", path), ErrorCode.NOT_A_DIRECTORY);
      assertThat(files.call("get_file_info", "path", path).text()).contains("type=other");
    }
  }

  @Test
  void a_name_that_is_not_utf8_can_be_listed_read_and_deleted() throws Exception {
    run(files.root, "sh", "-c", "echo text > \"$(printf 'caf\\351')\"");

    String name = files.call("list_directory", "path", ".").json().at("/entries/0/path").asText();

    assertThat(files.call("read_file", "path", name).text()).endsWith("text\n");
    files.delete(name).text();
    assertThat(run(files.root, "ls")).isEmpty();
    files.call("undo_change").text();
    run(files.root, "sh", "-c", "rm \"$(printf 'caf\\351')\"");
  }

  @Test
  void git_status_shows_only_what_the_caller_did() throws Exception {
    run(files.root, "git", "init", "-q");
    files.put("a", "old");
    files.put("b", "old");

    files.edit("a", "old", "new").text();
    files.delete("b").text();

    assertThat(run(files.root, "git", "status", "--porcelain", "--untracked-files=all"))
        .isEqualTo("?? a\n");
  }

  @Test
  void what_git_diff_writes_turns_the_old_file_into_the_new() throws Exception {
    var random = new Random(1);
    List<String> words = List.of("a", "b", "", "-- a/x", "++ b/x", "@@", "- ", "\\", "é");
    for (int i = 0; i < 300; i++) {
      String ending = random.nextInt(4) == 0 ? "\r\n" : "\n";
      Supplier<String> text =
          () ->
              "top"
                  + ending
                  + random
                      .ints(random.nextInt(12), 0, words.size())
                      .mapToObj(words::get)
                      .collect(joining(ending));
      String before = text.get();
      String after = text.get();
      files.put("f", before);
      files.put("g", after);
      String diff = run(files.root, "sh", "-c", "git diff --no-index -U" + i % 4 + " f g; true");

      if (!diff.isEmpty()) {
        Reply reply = files.patch(diff.replace("b/g", "b/f")).reply();
        assertThat(files.get("f")).as(diff + reply).isEqualTo(after);
      }
    }
  }

  private void mountSmallDisk(Path folder, String size) throws Exception {
    run(
        base,
        "mount",
        "-t",
        "tmpfs",
        "-o",
        "size=" + size,
        "tmpfs",
        Files.createDirectories(folder).toString());
    mount = folder;
  }
}
