package dev.fleetbridge.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For a long run, set -Dfaults.rounds=10, and -Dfaults.seed for another order. It needs root. */
@Tag("heavy")
class FaultRunIT {
  private static final Duration LIMIT_PER_ROUND = Duration.ofMinutes(15);

  @Test
  void no_append_is_applied_twice_lost_or_misreported_and_calls_resume_after_each_fault(
      @TempDir Path folder) throws Exception {
    int rounds = Integer.getInteger("faults.rounds", 1);
    Path log = Path.of("target/fault-run.log");
    // When the run ends, however it ends, its process namespace takes every process with it.
    Process run =
        new ProcessBuilder(
                "unshare",
                "--net",
                "--pid",
                "--mount-proc",
                "--kill-child",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                FaultRun.class.getName(),
                folder.toString(),
                "" + Long.getLong("faults.seed", 1),
                "" + rounds)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean ended = run.waitFor(LIMIT_PER_ROUND.multipliedBy(rounds));
      IO.println(Machine.read(log));
      assertThat(ended && run.exitValue() == 0).as("the run, as printed above, succeeded").isTrue();
    } finally {
      run.destroyForcibly();
    }
  }
}
