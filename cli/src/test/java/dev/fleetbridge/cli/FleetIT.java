package dev.fleetbridge.cli;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One call on many devices: `local` and `web` are online, and `away` is not. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FleetIT {
  @AutoClose private TestFleet fleet;
  private RawMcp client;
  private Machine owner;

  @BeforeAll
  void start(@TempDir Path folder) {
    fleet = new TestFleet(folder).up("--write", "--commands", "--no-sandbox");
    owner = fleet.owner();
    fleet.joinWith(
        owner.run("invite", "web", "--label", "env=prod").data(),
        "web",
        "--write",
        "--commands",
        "--no-sandbox");
    fleet.joinWith(owner.run("invite", "away", "--label", "env=test").data(), "away").stop();
    owner.run("label", "local", "env=prod", "role=gateway").data();
    client = fleet.client(fleet.token("claude"));
    eventually().until(() -> client.call("list_devices").text().contains("2 online"));
  }

  @Test
  void a_read_on_every_device_names_the_one_that_is_offline() {
    assertThat(client.call("read_file", "device", "*", "path", "notes.txt").text())
        .startsWith("3 devices: 2 succeeded")
        .contains("== away\nDEVICE_OFFLINE", "notes of gateway", "notes of web");
    assertThat(client.call("read_file", "device", "env=none", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE");
  }

  @Test
  void
      a_change_on_several_devices_needs_an_approval_that_names_them_and_equal_results_are_grouped() {
    Object[] call = {"device", "env=prod", "command", "rm -rf old; echo ran >> runs; echo same"};
    String refusal = client.call("run_command", call).refusal();
    JsonNode pending = owner.run("approvals", "--json").json().valueStream().toList().getLast();
    assertThat(refusal).startsWith("APPROVAL_REQUIRED").contains(pending.path("id").asText());
    assertThat(pending.at("/actions/0/device").asText()).isEqualTo("local, web");
    assertThat(pending.at("/actions/0/risks"))
        .hasToString("[\"several_devices\",\"destructive_command\"]");

    owner.run("approve", pending.path("id").asText()).data();

    assertThat(client.call("run_command", call).text())
        .contains("== local, web\n")
        .containsOnlyOnce("\nsame");
    assertThat(client.call("run_command", call).refusal()).startsWith("APPROVAL_REQUIRED");
    assertThat(List.of(owner, fleet.machine("web")))
        .allSatisfy(machine -> assertThat(machine.root().resolve("runs")).hasContent("ran"));
  }

  @Test
  void a_device_that_asks_for_more_than_was_approved_is_to_be_called_alone() throws IOException {
    Path onWeb = fleet.machine("web").root();
    Object[] call = {
      "device", "local,web", "path", "settings", "content", "line\n", "mode", "append"
    };
    owner.run("approve", RawMcp.approvalIn(client.call("write_file", call).refusal())).data();
    Machine.write(onWeb.resolve(".zshrc"), "");
    Files.createSymbolicLink(onWeb.resolve("settings"), Path.of(".zshrc"));

    String partly = client.call("write_file", call).text();
    assertThat(partly).contains("1 succeeded", "make this call on web alone");
    owner.run("approve", RawMcp.approvalIn(partly)).data();
    call[1] = "web";
    client.call("write_file", call).text();

    assertThat(List.of(owner.root(), onWeb))
        .allSatisfy(root -> assertThat(root.resolve("settings")).hasContent("line"));
  }

  @Test
  void a_token_limited_by_labels_follows_the_owners_labels() {
    RawMcp limited =
        fleet.client(
            fleet.token("limited", "--devices", "team=red,env=prod"), "/mcp?structured=true");
    assertThat(limited.call("read_file", "device", "web", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE");

    owner.run("label", "web", "team=red").data();
    JsonNode groups =
        limited
            .call("read_file", "device", List.of("web", "local"), "path", "notes.txt")
            .structured()
            .path("groups");
    assertThat(groups.path(0).toString()).contains("[\"local\"]", "UNKNOWN_DEVICE");
    assertThat(groups.at("/1/result/content").asText()).contains("notes of web");

    owner.run("label", "web", "team=").data();
    assertThat(limited.call("list_devices").structured().path("devices")).isEmpty();
  }

  @Test
  void the_drill_exits_by_whether_devices_are_ready_and_leaves_nothing_behind() throws IOException {
    JsonNode ready = owner.run("drill", "--device", "web", "--write", "--json").json();
    assertThat(ready.at("/devices/0/checks"))
        .extracting(check -> check.path("name").asText())
        .containsExactly("link", "system", "files", "search", "commands", "write");
    try (var left = Files.list(fleet.machine("web").root())) {
      assertThat(left).noneMatch(file -> file.toString().contains("drill_"));
    }

    Machine.Output all = owner.run("drill");
    assertThat(all.exitCode()).isEqualTo(1);
    assertThat(all.out()).contains("away: NOT READY", "web: ready");
    assertThat(fleet.machine("no-gateway").run("drill").exitCode()).isEqualTo(2);
  }
}
