package dev.fleetbridge.device.files;

import static dev.fleetbridge.device.files.FileDevice.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class CrashTest {
  private static final int LANES = 2;
  private static final int KILLS = 100;

  @Test
  void a_kill_at_any_point_leaves_old_content_or_new_and_never_a_mix(@TempDir Path base)
      throws Exception {
    var launcher = new WriterLauncher(filled(base.resolve("rehearsal")));
    var lanes = new ArrayList<Callable<Integer>>();
    for (int i = 0; i < LANES; i++) {
      Path folder = Files.createDirectory(base.resolve("lane" + i));
      var random = new Random(i);
      lanes.add(() -> killRepeatedly(launcher, folder, random));
    }
    int interrupted = 0;
    try (ExecutorService threads = Executors.newFixedThreadPool(LANES)) {
      for (Future<Integer> lane : threads.invokeAll(lanes)) {
        interrupted += lane.get();
      }
    }

    assertThat(interrupted).as("kills that landed inside a change").isGreaterThan(KILLS / 10);
  }

  private static Path filled(Path base) throws IOException {
    try (var files = new FileDevice(Files.createDirectories(base))) {
      for (String path : List.of("a", "b", "whole", "log", "token0", "tree/one", "tree/sub/two")) {
        files.put(path, EndlessWriter.content(0));
      }
    }
    return base;
  }

  private static int killRepeatedly(WriterLauncher launcher, Path base, Random random)
      throws Exception {
    Path usb = Files.createDirectories(base.resolve("root/usb"));
    run(base, "mount", "-t", "tmpfs", "tmpfs", usb.toString());
    try {
      filled(base);
      int generation = 0;
      int interrupted = 0;
      for (int i = 0; i < KILLS / LANES; i++) {
        int acknowledged = runAndKill(launcher, base, generation + 1, random);
        interrupted += unfinished(base).isEmpty() ? 0 : 1;
        try (var restarted = new FileDevice(base)) {
          generation = checkedGeneration(restarted);
        }
        assertThat(generation).isBetween(acknowledged, acknowledged + 1);
        assertThat(unfinished(base)).isEmpty();
      }
      return interrupted;
    } finally {
      run(base, "umount", usb.toString());
    }
  }

  /** Returns the last generation that the process had reported as done. */
  private static int runAndKill(WriterLauncher launcher, Path base, int first, Random random)
      throws Exception {
    Process writer = launcher.start(base, first);
    try (BufferedReader done = writer.inputReader()) {
      assertThat(done.readLine()).isEqualTo(String.valueOf(first));
      long start = System.nanoTime();
      assertThat(done.readLine()).isEqualTo(String.valueOf(first + 1));
      // Anywhere in the next round, however long a round takes on this machine.
      assertThat(writer.waitFor(random.nextLong(System.nanoTime() - start), TimeUnit.NANOSECONDS))
          .isFalse();
      writer.toHandle().destroyForcibly();
      writer.waitFor();
      return first + 1 + (int) done.lines().count();
    } finally {
      writer.destroyForcibly();
    }
  }

  private static int checkedGeneration(FileDevice files) throws IOException {
    int generation = generationOf(files.get("a"));
    String tree = Files.exists(files.root.resolve("tree")) ? "tree" : "usb/tree";
    assertThat(files.tree().keySet())
        .containsExactlyInAnyOrder(
            "",
            "usb",
            "a",
            "b",
            "whole",
            "log",
            "token" + generation,
            tree,
            tree + "/one",
            tree + "/sub",
            tree + "/sub/two");
    assertThat(generationOf(files.get("b"))).isEqualTo(generation);
    assertThat(generationOf(files.get("whole"))).isLessThanOrEqualTo(generation);
    assertThat(generationOf(files.get(tree + "/one")) + generationOf(files.get(tree + "/sub/two")))
        .isZero();
    assertThat(Files.size(files.root.resolve("log")) % EndlessWriter.BLOCK).isZero();
    files.put("log", EndlessWriter.content(0));
    return generation;
  }

  private static int generationOf(String content) {
    int generation = Integer.parseInt(content.substring(0, 9));
    assertThat(content.equals(EndlessWriter.content(generation)))
        .as("one whole generation")
        .isTrue();
    return generation;
  }

  private static List<String> unfinished(Path base) {
    return Stream.of(base.resolve("home/journal").toFile().list())
        .filter(name -> name.endsWith(".pending"))
        .toList();
  }
}
