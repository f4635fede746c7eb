package dev.fleetbridge.cli.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, on one small toolset. CI runs the whole gate through the launcher. */
@Tag("heavy")
class GateIT {
  @Test
  void the_command_attacks_the_named_toolset_and_says_what_it_covered(@TempDir Path folder) {
    try (var machine = new Machine(folder)) {
      assertThat(machine.run("gate", "--toolsets", "search").data())
          .contains("PASS", "search_code path", "search_files path")
          .doesNotContain("move_file");
    }
  }
}
