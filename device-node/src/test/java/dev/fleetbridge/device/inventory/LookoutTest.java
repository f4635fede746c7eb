package dev.fleetbridge.device.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.ignore.IgnoreRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LookoutTest {
  /** One is the start of another, and the last stands for a byte that is not UTF-8. */
  private static final List<String> NAMES =
      List.of("a", "ab", "größer", Character.toString(0x10FFE9));

  private static final byte[] FILE = NameBytes.encode("file");

  @TempDir Path root;

  @Test
  void it_takes_each_folders_own_stamps_in_any_order_and_leaves_nothing_open() throws IOException {
    var folders = new ArrayList<Path>();
    fill(root.toRealPath(), 3, folders);
    var random = new Random(1);
    var stamps = new Stamps();

    try (var lookout = new Lookout()) {
      for (int step = 0; step < 2000; step++) {
        Path path = folders.get(random.nextInt(folders.size()));
        lookout.turnTo(viewOf(path), 1 + random.nextInt(30));

        try (Folder folder = Disk.best().open(path)) {
          assertThat(lookout.stampOf(FILE))
              .isNotEqualTo(Stamps.NONE)
              .isEqualTo(stamps.of(folder, FILE));
        }
      }
      lookout.turnTo(viewOf(root.resolve("gone/too")), 1);
      assertThat(lookout.stampOf(FILE)).isEqualTo(Stamps.NONE);
      lookout.turnTo(viewOf(folders.getLast()), 1);
      assertThat(openFolders()).isEqualTo(1);
    }
    assertThat(openFolders()).isZero();
  }

  private long openFolders() throws IOException {
    String prefix = root.toRealPath().toString();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.filter(descriptor -> targetOf(descriptor).startsWith(prefix)).count();
    }
  }

  private static String targetOf(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  private static View viewOf(Path path) {
    return new View(
        new KnownFolder(path, null, true), null, true, Listing.EMPTY, IgnoreRules.Sources.NONE);
  }

  private static void fill(Path path, int depth, List<Path> folders) throws IOException {
    folders.add(path);
    try (Folder folder = Disk.best().open(path)) {
      folder.createFile("file", 0600).close();
      for (String name : depth == 0 ? List.<String>of() : NAMES) {
        folder.createFolder(name, 0700);
        fill(path.resolve(name), depth - 1, folders);
      }
    }
  }
}
