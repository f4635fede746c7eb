package dev.fleetbridge.device.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.inventory.GuardedPaths.Item;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InventoryTest {
  @TempDir Path folder;
  @AutoClose Inventory inventory;
  private Path root;

  /** Each way in which a folder can end up watched or not. */
  enum Setup {
    WATCHED(Disk.best(), 1000, 1000),
    FEW_WATCHES(Disk.best(), 2, 1000),
    FEW_ENTRIES(Disk.best(), 1000, 4),
    NO_NOTICES(Disk.PORTABLE, 1000, 1000);

    final Disk disk;
    final int watches;
    final int entries;

    Setup(Disk disk, int watches, int entries) {
      this.disk = disk;
      this.watches = watches;
      this.entries = entries;
    }
  }

  @BeforeEach
  void makeRoot() throws IOException {
    root = Files.createDirectories(folder.resolve("above/root")).toRealPath();
  }

  @ParameterizedTest
  @EnumSource
  void guarded_paths_are_found_in_ignored_dot_and_git_folders(Setup setup) throws IOException {
    Files.writeString(root.resolve(".gitignore"), "build/\n");
    touch(
        "build/x/.env",
        ".ssh/id_rsa",
        ".git/config",
        ".git/hooks/a.key",
        ".git/hooks/.envrc",
        "src/a.txt");
    Files.createSymbolicLink(root.resolve("src/b.pem"), Path.of("a.txt"));
    start(setup);

    GuardedPaths guarded = inventory.guarded();
    assertThat(names(guarded.hidden()))
        .containsExactly(".git/hooks/a.key", ".ssh", "build/x/.env", "src/b.pem");
    assertThat(names(guarded.runLater())).containsExactly(".git/config", ".git/hooks");
  }

  @ParameterizedTest
  @EnumSource
  void guarded_paths_follow_every_change_at_once(Setup setup) throws IOException {
    start(setup);
    var random = new Random(1);
    for (int step = 0; step < 400; step++) {
      changeSomething(random);
      try (Stream<Path> all = Files.walk(root)) {
        assertThat(inventory.guarded().hidden().stream().map(Item::path))
            .containsExactlyInAnyOrderElementsOf(
                all.filter(path -> path.endsWith(".env")).toList());
      }
    }
  }

  @Test
  void what_others_change_while_it_is_being_read_is_not_lost() throws Exception {
    start(Setup.WATCHED);
    var random = new Random(2);
    var done = new AtomicBoolean();
    Runnable reader =
        () -> {
          while (!done.get()) {
            inventory.guarded();
          }
        };
    var readers =
        List.of(
            CompletableFuture.runAsync(reader, Thread.ofPlatform()::start),
            CompletableFuture.runAsync(reader, Thread.ofPlatform()::start));
    try {
      for (int step = 0; step < 1000; step++) {
        changeSomething(random);
        try (Stream<Path> all = Files.walk(root)) {
          assertThat(inventory.guarded().hidden().stream().map(Item::path))
              .containsExactlyInAnyOrderElementsOf(
                  all.filter(path -> path.endsWith(".env")).toList());
        }
      }
    } finally {
      done.set(true);
    }
    readers.forEach(CompletableFuture::join);
  }

  @Test
  void a_root_that_is_replaced_from_above_is_read_anew() throws IOException {
    touch("old/.env");
    start(Setup.WATCHED);
    inventory.guarded();

    Files.move(root.getParent(), folder.resolve("moved"));
    assertThat(inventory.guarded().hidden()).isEmpty();
    touch("new/.env");
    assertThat(names(inventory.guarded().hidden())).containsExactly("new/.env");

    Files.move(root.getParent(), folder.resolve("moved again"));
    touch("newer/.env");
    assertThat(names(inventory.guarded().hidden())).containsExactly("newer/.env");
  }

  @Test
  void a_change_whose_notice_was_lost_in_a_flood_is_seen() throws IOException {
    touch("busy/0", "busy/1", "quiet/a");
    start(Setup.WATCHED);
    inventory.guarded();

    try (var one = Files.newOutputStream(root.resolve("busy/0"));
        var other = Files.newOutputStream(root.resolve("busy/1"))) {
      for (int i = 0; i < 20_000; i++) { // The kernel queues 16,384 notices by default.
        one.write(1);
        other.write(1);
      }
    }
    touch("quiet/.env");

    assertThat(names(inventory.guarded().hidden())).containsExactly("quiet/.env");
  }

  @Test
  void a_root_inside_a_hidden_folder_of_another_root_is_covered() throws IOException {
    touch(".aws/shared/.env");
    start(Setup.WATCHED, root, root.resolve(".aws/shared"));

    assertThat(names(inventory.guarded().hidden())).containsExactly(".aws", ".aws/shared/.env");
    assertThat(inventory.view(root.resolve(".aws/shared")).select(true, true).entries()).isEmpty();
  }

  /** Moves folders within, into and out of the root, and adds and removes secrets. */
  private void changeSomething(Random random) throws IOException {
    Path here = somewhere(random);
    Path there = somewhere(random);
    if (random.nextInt(3) == 0) {
      if (Files.exists(here) && !Files.exists(there) && !there.startsWith(here)) {
        Files.createDirectories(there.getParent());
        Files.move(here, there);
      }
    } else if (random.nextBoolean()) {
      Files.writeString(Files.createDirectories(here).resolve(".env"), "");
    } else if (Files.deleteIfExists(here.resolve(".env"))) {
      here.toFile().delete();
    } else if (Files.exists(here)) {
      Files.move(here, Files.createTempDirectory(folder, "gone").resolve("x"));
    }
  }

  private Path somewhere(Random random) {
    Path path = random.nextInt(6) == 0 ? folder.resolve("outside") : root;
    for (int depth = random.nextInt(3); depth >= 0; depth--) {
      path = path.resolve("d" + random.nextInt(2));
    }
    return path;
  }

  private void start(Setup setup, Path... others) throws IOException {
    var shared = others.length == 0 ? List.of(root) : List.of(others);
    ObjectNode yaml = Json.object();
    shared.stream()
        .map(Path::toString)
        .forEach(yaml.putObject("filesystem").putArray("roots")::add);
    var settings =
        new DeviceSettings(
            "test",
            Shapes.read(DevicePolicy.class, yaml),
            new Home(folder.resolve("home")),
            List.of());
    inventory =
        new Inventory(new Roots(settings, setup.disk), setup.disk, setup.watches, setup.entries);
  }

  private void touch(String... paths) throws IOException {
    for (String path : paths) {
      Files.createDirectories(root.resolve(path).getParent());
      Files.createFile(root.resolve(path));
    }
  }

  private List<String> names(List<Item> items) {
    return items.stream()
        .map(item -> root.relativize(item.path()).toString().replace('\\', '/'))
        .sorted()
        .toList();
  }
}
