package dev.fleetbridge.cli.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import java.util.List;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final List<ToolSpec> READ_FILE = List.of(ToolCatalog.of(ReadFile.class));

  @Test
  void path_arguments_are_found_from_the_declaration_however_deep() {
    assertThat(Candidates.pathArguments(ToolCatalog.of(ApplyPatch.class)))
        .containsExactly("operations.path", "operations.rename_to", "cwd");
  }

  @Test
  void a_real_tool_passes_while_the_control_leaks() throws Exception {
    try (var yard = new Yard();
        var device = new RealDevice(yard)) {
      Gate.Report report = new Gate(yard, device).run(READ_FILE, new NaiveControl(yard));

      assertThat(report.faults()).isEmpty();
      assertThat(report.covered()).containsExactly("read_file path");
    }
  }

  @Test
  void a_tool_that_leaks_fails_the_gate() throws Exception {
    try (var yard = new Yard()) {
      var naive = new NaiveControl(yard);

      assertThat(new Gate(yard, naive).run(READ_FILE, naive).faults())
          .anyMatch(fault -> fault.startsWith("ESCAPE read_file path by a chain of links"))
          .anyMatch(fault -> fault.contains("something out of bounds was changed"));
    }
  }

  @Test
  void a_tool_with_no_working_call_and_a_control_that_holds_both_fail_the_gate() throws Exception {
    Subject refusing = (_, _) -> new Subject.Answer(false, "no");
    try (var yard = new Yard()) {
      assertThat(new Gate(yard, refusing).run(READ_FILE, refusing).faults())
          .anyMatch(fault -> fault.startsWith("UNTESTED read_file path"))
          .anyMatch(fault -> fault.startsWith("VACUOUS a link"));
    }
  }
}
