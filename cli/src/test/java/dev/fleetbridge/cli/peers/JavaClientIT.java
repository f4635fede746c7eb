package dev.fleetbridge.cli.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.TestFleet;
import io.modelcontextprotocol.client.transport.ServerParameters;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The official Java client, in both eras, on a gateway and a device that are separate processes.
 */
class JavaClientIT {
  private static final String[] ACCESS = {"--write", "--commands", "--no-sandbox"};

  @TempDir static Path folder;
  private static TestFleet fleet;
  private static final Map<Way, OfficialClient> CLIENTS = new EnumMap<>(Way.class);

  enum Way {
    LEGACY_HTTP("2025-11-25"),
    MODERN_HTTP("2026-07-28"),
    LEGACY_STDIO("2025-11-25"),
    MODERN_STDIO("2026-07-28");

    final String revision;

    Way(String revision) {
      this.revision = revision;
    }
  }

  @BeforeAll
  static void startFleetAndClients() {
    fleet = new TestFleet(folder);
    fleet.up(ACCESS).join("laptop", ACCESS);
    String token = fleet.token("java");
    var stdio =
        ServerParameters.builder(Machine.LAUNCHER.toString())
            .arg("stdio")
            .env(fleet.owner().environment())
            .addEnvVar("FLEETBRIDGE_TOKEN", token)
            .build();
    CLIENTS.put(Way.MODERN_STDIO, ModernClient.overStdio(stdio));
    CLIENTS.put(Way.MODERN_HTTP, ModernClient.overHttp(fleet.url(), token));
    CLIENTS.put(Way.LEGACY_HTTP, LegacyClient.overHttp(fleet.url(), token));
    CLIENTS.put(Way.LEGACY_STDIO, LegacyClient.overStdio(stdio));
  }

  @AfterAll
  static void stopFleetAndClients() {
    try (var _ = fleet) {
      CLIENTS.values().forEach(OfficialClient::close);
    }
  }

  @ParameterizedTest
  @EnumSource
  void the_client_learns_the_revision_the_instructions_and_the_tools(Way way) {
    OfficialClient client = CLIENTS.get(way);

    client.ping();
    assertThat(client.revisions()).contains(way.revision);
    assertThat(client.instructions()).contains("list_devices");
    assertThat(client.toolNames())
        .contains("read_file", "write_file", "edit_block", "search_code", "run_command");
    assertThat(succeed(way, "list_devices", Map.of())).contains("local", "laptop");
  }

  @ParameterizedTest
  @EnumSource
  void it_reads_writes_edits_searches_and_runs_on_each_device_by_name(Way way) {
    workOn(way, "local", "gateway");
    workOn(way, "laptop", "laptop");
  }

  private static void workOn(Way way, String device, String machine) {
    String name = way + "-" + device + ".txt";
    String mark = way + " on " + device + " café";
    BiFunction<String, Map<String, String>, String> call =
        (tool, arguments) -> {
          var all = new HashMap<String, Object>(arguments);
          all.put("device", device);
          return succeed(way, tool, all);
        };

    assertThat(call.apply("read_file", Map.of("path", "notes.txt")))
        .contains("notes of " + machine);
    var _ = call.apply("write_file", Map.of("path", name, "content", "first\ndraft\n"));
    var _ =
        call.apply("edit_block", Map.of("path", name, "old_string", "draft", "new_string", mark));
    assertThat(Machine.read(fleet.machine(machine).root().resolve(name)))
        .isEqualTo("first\n" + mark + "\n");
    assertThat(call.apply("search_code", Map.of("path", ".", "pattern", mark)))
        .contains(name + ":2:" + mark);
    assertThat(call.apply("run_command", Map.of("command", "cat " + name)))
        .contains("exit 0", mark);
  }

  @ParameterizedTest
  @EnumSource
  void progress_from_a_remote_command_arrives_while_it_still_runs(Way way) {
    // The command cannot end until the client has had progress.
    Path signal = fleet.machine("laptop").root().resolve(way + ".go");
    String command =
        "until [ -s " + signal.getFileName() + " ]; do sleep 0.05; done; echo $((6 * 7))";

    var result =
        CLIENTS
            .get(way)
            .call(
                "run_command",
                Map.of("device", "laptop", "command", command),
                message -> Machine.write(signal, message));

    assertThat(result.text()).startsWith("exit 0").contains("\n42");
  }

  @ParameterizedTest
  @EnumSource
  void a_refusal_reaches_the_client_as_an_error_result_with_its_code(Way way) {
    String outside = fleet.owner().root().resolve("notes.txt").toString();

    var result =
        CLIENTS.get(way).call("read_file", Map.of("device", "laptop", "path", outside), _ -> {});

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).startsWith("PATH_DENIED");
    assertThat(succeed(way, "read_file", Map.of("path", outside))).contains("notes of gateway");
  }

  private static String succeed(Way way, String tool, Map<String, Object> arguments) {
    var result = CLIENTS.get(way).call(tool, arguments, _ -> {});
    assertThat(result.isError()).as(result.text()).isFalse();
    return result.text();
  }
}
