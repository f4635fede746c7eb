package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs bubblewrap, and a kernel with Landlock. */
@Tag("heavy")
class BlindfoldTest {
  @TempDir Path folder;

  @ParameterizedTest(name = "with bubblewrap: {0}")
  @ValueSource(booleans = {true, false})
  void a_program_reads_and_writes_anywhere_but_in_the_nodes_folder(boolean bubblewrap)
      throws IOException {
    Path home = Files.createDirectories(folder.resolve("home"));
    Path work = Files.createDirectories(folder.resolve("work"));
    Files.writeString(home.resolve("key"), "hidden");
    Files.createSymbolicLink(work.resolve("link"), home);
    String script =
        "echo open > made; cat made ../home/key link/key /proc/%d/root%s/key; echo changed > ../home/key"
            .formatted(ProcessHandle.current().pid(), home);

    try (var blindfold =
        new Blindfold(home, SearchPath.of(bubblewrap ? System.getenv() : Map.of()))) {
      Child child =
          blindfold.start(
              new Program(
                  List.of("/bin/sh", "-c", script),
                  work,
                  Map.of("PATH", "/usr/bin:/bin"),
                  Program.Streams.BATCH));
      try (InputStream output = child.output();
          var _ = child.errors()) {
        assertThat(new String(output.readAllBytes(), UTF_8)).isEqualTo("open\n");
      }
      child.awaitEnd();
    }
    assertThat(home.resolve("key")).hasContent("hidden");
  }
}
