package dev.fleetbridge.cli;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.MockDevice;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.Relay;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links, devices and gateways that fail in the middle of a call. */
class RecoveryIT {
  /** Counts its runs, then waits until the test lets it go. */
  private static final String COUNTED =
      "echo ran >> runs; until [ -e go ]; do sleep 0.02; done; rm go; echo finished";

  @TempDir Path folder;
  @AutoClose private TestFleet fleet;

  @BeforeEach
  void prepare() {
    fleet = new TestFleet(folder);
  }

  @Test
  void a_command_cut_off_by_a_lost_link_runs_once_and_its_fate_is_told_truly() throws IOException {
    fleet.up("--no-local");
    RawMcp client = fleet.client(fleet.token("claude"));
    Path root = fleet.machine("laptop").root();
    try (var network = new Relay(fleet.devicePort())) {
      Machine.Running laptop =
          fleet.joinWith(
              network.reroute(fleet.invite("laptop")),
              "laptop",
              "--write",
              "--commands",
              "--no-sandbox");

      var survives = client.callLater("run_command", "command", COUNTED);
      eventually().until(() -> Files.exists(root.resolve("runs")));
      network.cut();
      eventually().until(() -> client.call("list_devices").text().contains("offline"));
      assertThat(client.call("read_file", "path", "notes.txt").refusal())
          .startsWith("DEVICE_OFFLINE");
      Machine.write(root.resolve("go"), "");
      eventually().until(() -> Files.notExists(root.resolve("go")));
      network.mend();
      assertThat(survives.join().text()).contains("finished");
      assertThat(root.resolve("runs")).hasContent("ran");

      var lost = client.callLater("run_command", "command", COUNTED);
      eventually().until(() -> Machine.read(root.resolve("runs")).equals("ran\nran\n"));
      laptop.kill();
      fleet.machine("laptop").start("device", "run").awaitLog("Connected to");
      assertThat(lost.join().refusal()).startsWith("OUTCOME_UNKNOWN");
      assertThat(root.resolve("runs")).hasContent("ran\nran");
    }
  }

  @Test
  void after_the_gateway_is_killed_devices_tokens_sessions_and_stdio_clients_all_carry_on() {
    fleet.up("--no-local");
    fleet.join("laptop", "--write", "--commands", "--no-sandbox");
    RawMcp client = fleet.client(fleet.token("claude"), "/mcp?structured=true");
    RawMcp revoked = fleet.client(fleet.token("revoked"));
    String session =
        client
            .call("start_process", "command", "cat", "wait_seconds", 0)
            .structured()
            .path("session_id")
            .asText();
    Machine.Running stdio = fleet.owner().start("stdio");
    stdio.type(RawMcp.toolCall(1, "run_command", "command", COUNTED).toString());
    eventually().until(() -> Files.exists(fleet.machine("laptop").root().resolve("runs")));

    fleet.gateway().kill();
    eventually().until(() -> stdio.out().contains("OUTCOME_UNKNOWN"));
    assertThat(fleet.owner().run("call", "list_devices").refusal())
        .startsWith("GATEWAY_UNREACHABLE");
    fleet.owner().run("token", "revoke", "revoked").data();
    fleet.up();

    eventually()
        .until(() -> client.call("list_devices").structured().at("/devices/0/online").asBoolean());
    assertThat(
            client
                .call(
                    "interact_with_process",
                    "session_id",
                    session,
                    "input",
                    "still here",
                    "wait_for",
                    "still here",
                    "wait_seconds",
                    30)
                .structured()
                .path("output")
                .asText())
        .contains("still here");
    assertThat(revoked.post("{}").statusCode()).isEqualTo(401);
    stdio.type(RawMcp.toolCall(2, "read_file", "path", "notes.txt").toString());
    eventually().until(() -> stdio.out().contains("notes of laptop"));
  }

  @Test
  void a_device_that_goes_silent_or_breaks_the_framing_loses_its_link_and_harms_no_other()
      throws Exception {
    Machine.write(fleet.owner().home().resolve("gateway.yaml"), "calls:\n  reply_seconds: 3\n");
    RawMcp client = fleet.up().client(fleet.token("claude"));
    Identity mock = MockDevice.enrol(fleet, "mock");

    try (Wire silent = MockDevice.dial(mock, Link.PROTOCOL_VERSION).wire()) {
      var unanswered = client.callLater("read_file", "device", "mock", "path", "a");
      assertThat(silent.read().getCall().getTool()).isEqualTo("read_file");
      assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of gateway");
      assertThat(unanswered.join().refusal()).startsWith("DEVICE_OFFLINE").contains("went silent");
      fleet.gateway().awaitLog("left a call unanswered");
    }
    try (Wire broken = MockDevice.dial(mock, Link.PROTOCOL_VERSION).wire()) {
      broken.out().write(new byte[] {0x7f, 0, 0, 0});
      fleet.gateway().awaitLog("over the limit");
    }

    assertThat(MockDevice.dial(mock, Link.PROTOCOL_VERSION + 1).answer().getGoodbye().getRemedy())
        .isEqualTo("Upgrade Fleetbridge on the gateway.");
    assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of gateway");
  }
}
