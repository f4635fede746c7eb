package dev.fleetbridge.cli.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The official conformance suite, against a gateway whose only server is on a remote device. */
@Tag("heavy")
class ConformanceIT {
  private static final int PROXY_PORT = TestFleet.freePort();
  private static final String KEYS = "prefix: '', policy: {default: allow}";

  @TempDir static Path folder;
  @AutoClose private static TestFleet fleet;
  private static Map<String, String> tokens;

  @BeforeAll
  static void startFleet() {
    fleet = new TestFleet(folder);
    Machine.write(
        fleet.owner().home().resolve("gateway.yaml"),
        "serve: {allowed_origins: ['http://127.0.0.1:" + PROXY_PORT + "']}\n");
    fleet.up("--no-local");
    tokens = Map.of("modern", deviceWith("modern"), "legacy", deviceWith("legacy"));
  }

  /** Returns a token that reaches only that device. */
  private static String deviceWith(String era) {
    Machine.write(
        fleet.machine(era).home().resolve("device.yaml"),
        "mcpServers:\n" + FixtureServer.entry("fixture", era, KEYS));
    fleet.join(era);
    String token = fleet.token(era, "--devices", era);
    Machine.eventually().until(() -> fleet.client(token).toolNames().contains("echo"));
    // An answer that takes over half a second is streamed, and so can only have the status 200.
    fleet.client(token).call("echo").text();
    return token;
  }

  @ParameterizedTest(name = "{0} with a {1} upstream")
  @CsvSource({"2025-11-25, modern, 30", "2025-11-25, legacy, 30", "2026-07-28, modern, 37"})
  void every_scored_scenario_passes(String revision, String upstream, int scenarios)
      throws IOException {
    String report = suite(upstream, "--requirements", revision);

    assertThat(report.lines().filter(line -> line.matches("[✓✗] .*")))
        .allMatch(line -> line.matches("✓ .*: [1-9]\\d* passed, 0 failed"))
        .hasSize(scenarios);
  }

  @ParameterizedTest
  @ValueSource(strings = {"http-header-validation", "http-custom-header-server-validation"})
  void the_header_scenario_passes(String scenario) throws IOException {
    assertThat(suite("modern", "--scenario", scenario, "--spec-version", "2026-07-28"))
        .containsPattern("Passed: ([1-9]\\d*)/\\1, 0 failed, 0 warnings");
  }

  private static String suite(String upstream, String... flags) throws IOException {
    Stream<String> script =
        Stream.of("upstream/conformance.js", fleet.url() + "/mcp", "" + PROXY_PORT);
    return Node.run(
            folder,
            Map.of("FLEETBRIDGE_TOKEN", tokens.get(upstream)),
            Stream.concat(script, Stream.of(flags)).toArray(String[]::new))
        .out();
  }
}
