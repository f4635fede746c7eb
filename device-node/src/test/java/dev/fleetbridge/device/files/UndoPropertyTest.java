package dev.fleetbridge.device.files;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.files.journal.Trees;
import dev.fleetbridge.protocol.link.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class UndoPropertyTest {
  private static final List<String> PATHS =
      List.of("a", "b", "c", "d", "d/a", "d/b", "d/e", "d/e/a", "link");

  @Property(tries = 12, seed = "20300101", shrinking = ShrinkingMode.OFF)
  void any_changes_undone_in_reverse_restore_the_tree_and_can_be_redone(
      @ForAll long seed, @ForAll Disk disk) throws IOException {
    Path base = Files.createTempDirectory("undo");
    try (var files = new FileDevice(base, disk, "")) {
      files.put("a", "\uFEFFx é\r\ny\r\n".getBytes(UTF_16LE));
      Files.setPosixFilePermissions(
          files.put("d/a", "x\ny"), PosixFilePermissions.fromString("rwx------"));
      Files.createSymbolicLink(files.root.resolve("link"), Path.of("d/a"));
      List<Map<String, String>> states = changeAtRandom(files, new Random(seed));
      assertThat(states).hasSizeGreaterThan(5);

      var undos = new ArrayList<String>();
      for (Map<String, String> earlier : states.reversed().subList(1, states.size())) {
        undos.addFirst(files.call("undo_change").json().get("change_id").asText());
        assertThat(files.tree()).isEqualTo(earlier);
      }
      undos.forEach(undo -> files.call("undo_change", "change_id", undo).text());
      assertThat(files.tree()).isEqualTo(states.getLast());
    } finally {
      try (Folder parent = Disk.best().open(base.toRealPath().getParent())) {
        Trees.remove(parent, base.getFileName().toString());
      }
    }
  }

  /** The tree at the start and after each change. A refused call must leave it as it was. */
  private static List<Map<String, String>> changeAtRandom(FileDevice files, Random random)
      throws IOException {
    var states = new ArrayList<>(List.of(files.tree()));
    for (int i = 0; i < 50; i++) {
      Reply reply = anyChange(files, random).reply();
      if (reply.getBody().toStringUtf8().contains("change_id=")) {
        states.add(files.tree());
      } else {
        assertThat(reply.getFailure().getCode())
            .isNotIn("INTERNAL", "IO_ERROR", "CONFLICT", "OUTCOME_UNKNOWN");
        assertThat(files.tree()).isEqualTo(states.getLast());
      }
    }
    return states;
  }

  private static TestDevice.Pending anyChange(FileDevice files, Random random) {
    Supplier<String> path = () -> PATHS.get(random.nextInt(PATHS.size()));
    String text = "x" + random.nextInt(100) + "\n";
    Supplier<Map<String, Object>> operation =
        () ->
            switch (random.nextInt(4)) {
              case 0 -> Map.of("op", "create", "path", path.get(), "content", text);
              case 1 -> Map.of("op", "update", "path", path.get(), "content", text);
              case 2 -> Map.of("op", "rename", "path", path.get(), "rename_to", path.get());
              default -> Map.of("op", "delete", "path", path.get(), "recursive", true);
            };
    return switch (random.nextInt(10)) {
      case 0 -> files.write(path.get(), text, "rewrite");
      case 1 -> files.write(path.get(), text, "append");
      case 2 -> files.edit(path.get(), "x", text);
      case 3 -> files.call("create_directory", "path", path.get());
      case 4 -> files.move(path.get(), path.get());
      case 5 -> files.delete(path.get());
      case 6 ->
          files.call(
              "restore_deleted",
              "trash_id",
              files.call("list_deleted").json().at("/items/0/trash_id").asText("none"));
      default ->
          files.call(
              "apply_patch",
              "operations",
              Stream.generate(operation).limit(random.nextInt(1, 4)).toList());
    };
  }
}
