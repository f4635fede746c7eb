package dev.fleetbridge.device.documents;

import static dev.fleetbridge.device.documents.Desk.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.device.documents.parser.ParserMain;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class ParserLifeTest {
  @TempDir Path folder;

  @Test
  void a_parser_starts_on_first_use_is_reused_and_ends_with_the_device() throws IOException {
    List<ProcessHandle> parsers;
    try (var desk = new Desk(folder, "")) {
      assertThat(desk.parsers()).isEmpty();
      desk.write("a.docx", "A");
      parsers = desk.parsers();
      desk.read("a.docx").text();
      assertThat(desk.parsers()).hasSize(1).isEqualTo(parsers);
    }
    await().until(() -> !parsers.getFirst().isAlive());
  }

  @Test
  void an_idle_parser_ends_and_the_next_call_starts_another() throws IOException {
    try (var desk = new Desk(folder, "idle_seconds: 1")) {
      desk.write("a.docx", "Again");
      await().until(() -> desk.parsers().isEmpty());
      assertThat(desk.read("a.docx").text()).endsWith("Again");
    }
  }

  /** The end of its input is all that a parser learns of a device that was killed. */
  @Test
  void a_parser_ends_when_its_input_breaks_off() throws IOException {
    Process parser =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                ParserMain.class.getName())
            .start();
    try {
      try (var input = new DataOutputStream(parser.getOutputStream())) {
        input.writeInt(100);
      }
      await().until(() -> !parser.isAlive());
      assertThat(parser.exitValue()).isZero();
    } finally {
      parser.destroyForcibly();
    }
  }

  @Test
  void running_out_of_memory_costs_one_call() throws IOException {
    try (var desk = new Desk(folder, "heap_megabytes: 32")) {
      desk.write("small.docx", "Small");
      desk.copyChanging(
          "small.docx",
          "many.docx",
          "word/document.xml",
          xml -> xml.replace("<w:body>", "<w:body><w:p>" + "<w:r/>".repeat(2_000_000) + "</w:p>"));

      assertRefused(desk.read("many.docx"), ErrorCode.TOO_LARGE, "heap_megabytes");
      assertThat(desk.read("small.docx").text()).endsWith("Small");
    }
  }

  @Test
  void a_parser_that_hangs_is_killed_and_costs_one_call() throws Exception {
    try (var desk = new Desk(folder, "timeout_seconds: 8")) {
      desk.write("a.docx", "Alive");
      ProcessHandle parser = desk.parsers().getFirst();
      desk.run("sh", "-c", "kill -STOP " + parser.pid());

      assertRefused(desk.read("a.docx"), ErrorCode.TIMED_OUT, "timeout_seconds");
      await().until(() -> !parser.isAlive());
      assertThat(desk.read("a.docx").text()).endsWith("Alive");
    }
  }
}
