package dev.fleetbridge.device.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each change here keeps the file's size, and most of them give its folder no notice. */
class IndexFreshnessTest {
  private static final String BEFORE = "old words\n" + "some filler text\n".repeat(200);
  private static final byte[] AFTER = "new thing".getBytes(UTF_8);

  @TempDir Path folder;
  @AutoClose SearchRig rig;
  private Path file;

  @BeforeEach
  void start() throws IOException {
    rig = new SearchRig(folder.resolve("root"), folder.resolve("home"), "");
    file = rig.write("a/file", BEFORE);
  }

  @Test
  void a_write_through_a_hard_link_made_later_outside_the_root_is_seen() throws IOException {
    rig.write("a/ignored", "new thing\n" + BEFORE);
    Path gitignore = rig.write(".gitignore", "ignored\n");
    rig.awaitIndex(0);

    Path link = Files.createLink(folder.resolve("link"), file);
    FileTime modified = Files.getLastModifiedTime(link);
    Files.write(link, AFTER, WRITE);
    Files.setLastModifiedTime(link, modified);
    assertThat(found()).containsExactly("a/file:1:new thing");

    Files.write(Files.createLink(folder.resolve("rules"), gitignore), new byte[] {'#'}, WRITE);
    assertThat(found()).containsExactly("a/file:1:new thing", "a/ignored:1:new thing");
  }

  @Test
  void a_write_through_a_mapping_that_was_already_dirty_is_seen() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mapped = map(file, arena);
      mapped.copyFrom(MemorySegment.ofArray("odd".getBytes(UTF_8)));
      rig.awaitIndex(0);

      mapped.copyFrom(MemorySegment.ofArray(AFTER));
      assertThat(found()).containsExactly("a/file:1:new thing");
    }
  }

  @Test
  void a_write_to_a_file_that_stays_open_is_seen_and_then_indexed() throws IOException {
    try (FileChannel held = FileChannel.open(file, WRITE)) {
      rig.awaitIndex(0);

      held.write(ByteBuffer.wrap(AFTER));
      assertThat(found()).containsExactly("a/file:1:new thing");
      rig.awaitIndex(0);
      assertThat(found()).containsExactly("a/file:1:new thing");
    }
  }

  @Test
  void the_index_covers_no_denied_file_and_stays_within_a_tenth_of_the_text() throws IOException {
    var random = new Random(1);
    long visibleBytes = BEFORE.length();
    for (int i = 0; i < 40; i++) {
      byte[] noise = new byte[3000 + random.nextInt(20_000)];
      random.nextBytes(noise);
      visibleBytes += Files.size(rig.write("f" + i, Base64.getMimeEncoder().encode(noise)));
    }
    rig.write("secret.pem", BEFORE);
    rig.awaitIndex(0);

    String expected =
        rig.canIndex() ? "41 files with " + visibleBytes + " bytes of text" : "0 files|off";
    await().until(() -> Pattern.compile(expected).matcher(rig.workers.describe().getLast()).find());
    String indexBytes =
        rig.workers.describe().getLast().replaceAll(".* in (\\d+) bytes.*|.*", "$1");
    assertThat(Long.parseLong("0" + indexBytes)).isLessThanOrEqualTo(visibleBytes / 10);
  }

  @Test
  void what_becomes_ignored_gives_its_memory_back() throws IOException {
    rig.awaitIndex(0);
    assertThat(rig.isSummarised(file)).isEqualTo(rig.canIndex());

    rig.write(".gitignore", "a/\n");
    rig.write("later", BEFORE);
    rig.awaitIndex(0);

    assertThat(rig.isSummarised(file)).isFalse();
  }

  @ParameterizedTest
  @Tag("heavy")
  @ValueSource(strings = {"tmpfs", "overlay", "volatile overlay", "overlay on tmpfs", "bind"})
  void a_new_mount_and_mapped_writes_on_it_are_seen(String kind) throws Exception {
    Path other = Files.createDirectory(folder.resolve("other"));
    Path upper = Files.createDirectory(folder.resolve("upper"));
    if (kind.equals("overlay on tmpfs")) {
      run("mount", "-t", "tmpfs", "none", upper.toString());
    }
    String layers =
        "lowerdir=%s,upperdir=%s,workdir=%s"
            .formatted(
                other,
                Files.createDirectory(upper.resolve("up")),
                Files.createDirectory(upper.resolve("work")));
    String point = file.getParent().toString();
    rig.awaitIndex(0);

    switch (kind) {
      case "tmpfs" -> run("mount", "-t", "tmpfs", "none", point);
      case "volatile overlay" ->
          run("mount", "-t", "overlay", "-o", layers + ",volatile", "none", point);
      case "overlay", "overlay on tmpfs" ->
          run("mount", "-t", "overlay", "-o", layers, "none", point);
      default -> run("mount", "--bind", other.toString(), point);
    }
    try (Arena arena = Arena.ofConfined()) {
      assertThat(rig.all(rig.names("file"))).isEmpty();
      MemorySegment mapped = map(rig.write("a/mounted", BEFORE), arena);
      mapped.copyFrom(MemorySegment.ofArray("odd".getBytes(UTF_8)));
      rig.write("beside", BEFORE);
      int scanned = kind.endsWith("tmpfs") ? 1 : 0;
      rig.awaitIndex(scanned);
      // The pass that gets to this later file has been through the mount as well.
      rig.write("0/later", BEFORE);
      rig.awaitIndex(scanned);

      mapped.copyFrom(MemorySegment.ofArray(AFTER));
      assertThat(found()).containsExactly("a/mounted:1:new thing");
    } finally {
      run("umount", "--lazy", point);
      if (kind.equals("overlay on tmpfs")) {
        run("umount", "--lazy", upper.toString());
      }
    }
    assertThat(rig.all(rig.names("file"))).containsExactly("a/file");
  }

  @Test
  @Tag("heavy")
  void a_mapped_write_to_one_file_that_is_mounted_from_tmpfs_is_seen() throws Exception {
    Path memory = Files.createDirectory(folder.resolve("memory"));
    run("mount", "-t", "tmpfs", "none", memory.toString());
    Path source = Files.writeString(memory.resolve("source"), BEFORE);
    run("mount", "--bind", source.toString(), file.toString());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mapped = map(source, arena);
      mapped.copyFrom(MemorySegment.ofArray("odd".getBytes(UTF_8)));
      // A pass that finds the later file settled finds the mounted one settled too.
      rig.write("a/later", BEFORE);
      rig.awaitIndex(1);
      mapped.copyFrom(MemorySegment.ofArray(AFTER));

      assertThat(found()).containsExactly("a/file:1:new thing");
    } finally {
      run("umount", "--lazy", file.toString(), memory.toString());
    }
  }

  private List<String> found() {
    return rig.all(rig.code("new thing"));
  }

  private static MemorySegment map(Path file, Arena arena) throws IOException {
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
    }
  }

  private static void run(String... command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
