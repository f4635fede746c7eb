package dev.fleetbridge.cli.cache;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class CachedStartIT {
  @TempDir Path folder;

  @Test
  void a_later_start_takes_its_libraries_from_the_cache_and_touches_no_signed_jar() {
    try (var machine = new Machine(folder)) {
      String[] up = {"up", "--port", "0", "--device-port", "0"};
      machine.start(up).awaitLog("is up").stop();
      Path log = folder.resolve("classes.log");
      machine
          .start(Map.of("FLEETBRIDGE_JAVA_OPTS", "-Xlog:class+load:file=" + log), up)
          .awaitLog("is up")
          .kill();

      var byCached =
          Machine.read(log)
              .lines()
              .collect(partitioningBy(line -> line.contains("shared objects file")));

      assertThat(byCached.get(true)).anyMatch(line -> line.contains(" picocli.CommandLine "));
      assertThat(pekkoLambdas(byCached.get(false)))
          .isLessThan(pekkoLambdas(byCached.get(true)) / 4);
      assertThat(byCached.get(false)).noneMatch(line -> line.contains("bouncycastle"));
    }
  }

  private static long pekkoLambdas(List<String> lines) {
    return lines.stream()
        .filter(line -> line.contains(" org.apache.pekko.") && line.contains("$$Lambda"))
        .count();
  }
}
