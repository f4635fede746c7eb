package dev.fleetbridge.cli.peers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The official TypeScript clients and the Inspector. Needs `npm install` in src/test/node. */
@Tag("heavy")
class NodeClientsIT {
  private static final String OPTIONAL_TOOLS =
      "processes: {list: true, allow_kill: true}\ndesktop: {observe: true}\nmedia: {discover: true}\nbrowser: {enabled: true}\n";

  @TempDir static Path folder;
  @AutoClose private static TestFleet fleet;
  private static String token;

  @BeforeAll
  static void startFleet() {
    // `local` and the token get what is off by default too, so that every tool is listed.
    fleet = new TestFleet(folder);
    Machine.write(fleet.owner().home().resolve("device.yaml"), OPTIONAL_TOOLS);
    fleet.up("--root", ".", "--write", "--commands", "--no-sandbox");
    fleet.join("laptop", "--write", "--commands", "--no-sandbox");
    token =
        fleet.token(
            "node",
            "--scopes",
            Stream.of(Scope.values()).map(Scope::toString).collect(joining(",")));
  }

  @ParameterizedTest
  @CsvSource({"v1, http", "v2, http", "v1, stdio", "v2, stdio"})
  void the_typescript_client_works_on_both_devices_and_cancels_a_command(
      String client, String transport) throws IOException {
    String target = transport.equals("http") ? fleet.url() + "/mcp" : Machine.LAUNCHER.toString();
    String revision = client.equals("v1") ? "2025-11-25" : "2026-07-28";

    assertThat(node("story.js", client, transport, target).data()).isEqualTo("spoke " + revision);
    assertThat(fleet.machine("laptop").root().resolve(client + transport + "laptop.txt")).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"legacy", "modern"})
  void the_inspector_finds_no_fault_in_any_schema_of_any_toolset(String era) throws IOException {
    assertThat(inspect("/mcp?toolsets=all", token, era))
        .containsExactlyInAnyOrderElementsOf(
            ToolCatalog.all().stream().map(ToolSpec::name).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"legacy", "modern"})
  void the_inspector_finds_no_fault_in_the_schemas_of_the_files_route(String era)
      throws IOException {
    String filesToken = fleet.token("files-" + era, "--route", "files");

    assertThat(inspect("/mcp/files", filesToken, era)).hasSize(13).contains("start_search");
  }

  /** The names of the tools listed, after a strict check that raised not even a warning. */
  private static List<String> inspect(String path, String bearer, String era) throws IOException {
    Machine.Output output =
        node(
            "node_modules/.bin/mcp-inspector",
            "--cli",
            fleet.url() + path,
            "--transport",
            "http",
            "--protocol-era",
            era,
            "--method",
            "tools/list",
            "--strict",
            "--format",
            "json",
            "--header",
            "Authorization: Bearer " + bearer);
    JsonNode report = output.json();
    assertThat(output.err()).isEmpty();
    assertThat(report.path("schemaFindings")).isEmpty();
    return report.findPath("tools").valueStream().map(tool -> tool.path("name").asText()).toList();
  }

  private static Machine.Output node(String... arguments) throws IOException {
    var variables = new HashMap<>(fleet.owner().environment());
    variables.put("FLEETBRIDGE_TOKEN", token);
    return Node.run(folder, variables, arguments);
  }
}
