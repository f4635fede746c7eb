package dev.fleetbridge.cli.cluster;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestCluster;
import dev.fleetbridge.cli.fixtures.TestCluster.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Three gateways. The laptop is on the first, and its clients are on the others. */
abstract class ThreeGateways {

  @AutoClose static TestCluster cluster;
  static String token;
  static RawMcp second;
  static RawMcp third;
  static Path root;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = new TestCluster(folder);
    cluster.up();
    cluster.join("laptop", cluster.gateway(1), "--write", "--commands", "--no-sandbox");
    token = cluster.token("claude");
    second = cluster.gateway(2).client(token);
    third = cluster.gateway(3).client(token);
    root = cluster.machine("laptop").root();
  }

  /** The promise is a time, so the time has to pass. */
  static void aSecondLater(Consumer<Member> check) {
    await().pollDelay(Duration.ofSeconds(1)).until(() -> true);
    cluster.gateways().forEach(check);
  }

  static ObjectNode waitingCommand(String name) {
    return RawMcp.toolCall(
        7,
        "run_command",
        "device",
        "laptop",
        "timeout_seconds",
        300,
        "command",
        "echo $$ > %1$s.pid; until [ -e %1$s.go ]; do sleep 0.1; done; echo finished"
            .formatted(name));
  }

  static ProcessHandle processOf(String name) {
    Path file = root.resolve(name + ".pid");
    eventually().until(() -> Files.exists(file) && Machine.read(file).endsWith("\n"));
    return ProcessHandle.of(Long.parseLong(Machine.read(file).strip())).orElseThrow();
  }

  static boolean isRunning(String name) {
    return ProcessHandle.of(Long.parseLong(Machine.read(root.resolve(name + ".pid")).strip()))
        .isPresent();
  }
}
