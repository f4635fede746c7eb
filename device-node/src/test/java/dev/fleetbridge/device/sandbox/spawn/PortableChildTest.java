package dev.fleetbridge.device.sandbox.spawn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The way of macOS and Windows, tried with a POSIX shell. */
class PortableChildTest {
  @ParameterizedTest
  @CsvSource({"PIPES, pipe", "TERMINAL, terminal"})
  void it_talks_to_a_process_and_ends_its_tree(Program.Streams streams, String expected)
      throws IOException {
    String script =
        "read line; sleep 300 & [ -t 0 ] && echo \"=terminal $line $!\" || echo \"=pipe $line $!\"; wait";
    Child child =
        PortableChild.start(
            new Program(
                List.of("/bin/sh", "-c", script),
                Path.of("/"),
                Map.of("PATH", "/usr/bin:/bin"),
                streams),
            (_, _) -> {});
    try (var output = new BufferedReader(new InputStreamReader(child.output(), UTF_8))) {
      child.input().write("hello\n".getBytes(UTF_8));
      child.input().flush();
      String answer = output.lines().filter(line -> line.startsWith("=")).findFirst().orElseThrow();
      ProcessHandle sleeper =
          ProcessHandle.of(Long.parseLong(answer.substring(answer.lastIndexOf(' ') + 1)))
              .orElseThrow();

      child.kill();

      assertThat(answer).startsWith("=" + expected + " hello");
      assertThat(child.awaitEnd()).isNotZero();
      await().until(() -> sleeper.info().command().isEmpty());
    }
  }
}
