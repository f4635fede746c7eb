package dev.fleetbridge.cli.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class GateIT {
  @Test
  void no_path_argument_of_any_tool_escapes(@TempDir Path folder) {
    try (var machine = new Machine(folder)) {
      assertThat(machine.run("gate").data())
          .contains(
              "PASS",
              "move_file destination",
              "apply_patch diff",
              "copy_file source",
              "copy_file destination",
              "search_code path",
              "run_command cwd");
    }
  }
}
