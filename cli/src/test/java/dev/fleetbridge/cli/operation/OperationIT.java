package dev.fleetbridge.cli.operation;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class OperationIT {
  @TempDir Path folder;
  private TestFleet fleet;
  private Machine owner;

  @BeforeEach
  void makeMachines() {
    fleet = new TestFleet(folder);
    owner = fleet.owner();
  }

  @AfterEach
  void stopEverything() {
    for (Machine machine : List.of(fleet.machine("laptop"), owner)) {
      machine.run("stop");
    }
    fleet.close();
  }

  @Test
  void a_node_runs_in_the_background_and_restarts_with_its_flags() {
    owner.run("config", "set", "serve.port", "" + fleet.port()).data();
    owner.run("config", "set", "filesystem.roots", folder.resolve("elsewhere").toString()).data();

    Machine.Output started =
        owner.run("start", "--root", ".", "--device-port", "" + fleet.devicePort());
    assertThat(started.exitCode()).as(started.err()).isZero();
    assertThat(started.err())
        .contains("is up.", "Running in the background", "gateway.yaml exists");
    assertThat(owner.run("start").err()).contains("running already");
    assertThat(owner.run("start", "--write").refusal()).contains("ALREADY_RUNNING");
    assertThat(owner.run("connect", "cursor").json().at("/mcpServers/fleetbridge/url").asText())
        .isEqualTo(fleet.url() + "/mcp");

    owner.run("config", "set", "--gateway", "profile", "strict").data();
    eventually().until(() -> owner.run("call", "policy_status").data().contains("profile strict"));

    owner.run("config", "set", "gateway.proxy", "socks://proxy").data();
    assertThat(owner.run("restart").refusal()).contains("not an http://").doesNotContain("Stopped");
    owner.run("config", "unset", "gateway.proxy").data();
    owner.run("restart").data();
    assertThat(owner.run("call", "read_file", "path=notes.txt").data())
        .contains("notes of gateway");
    assertThat(owner.run("status", "--json").json().get("device_address").asText())
        .endsWith(":" + fleet.devicePort());
    assertThat(owner.run("logs").data().lines().filter(line -> line.endsWith("is up."))).hasSize(2);
    assertThat(owner.run("logs", "-n", "1").data()).hasLineCount(1);

    assertThat(owner.run("stop").err()).contains("Stopped.");
    assertThat(owner.run("status").refusal()).contains("fleetbridge up");
    assertThat(owner.run("stop").err()).contains("Nothing is running");
    assertThat(owner.run("start", "--no-such-flag").refusal()).contains("Unknown option");
  }

  @Test
  void a_node_that_is_still_starting_is_stopped() throws Exception {
    // It waits for ever to read its keys from a pipe.
    Path keys = PrivateFiles.createFolder(owner.home().resolve("keys")).resolve("fleet.json");
    assertThat(new ProcessBuilder("mkfifo", keys.toString()).start().waitFor()).isZero();
    Machine.Running starting = owner.start("up", "--no-local", "--port", "0", "--device-port", "0");
    var opened = new FutureTask<>(() -> Files.newOutputStream(keys));
    Thread.ofPlatform().daemon().start(opened);

    try (var _ = opened.get(Machine.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      assertThat(owner.run("stop").err()).contains("Stopped.");
      assertThat(starting.awaitExit().err()).doesNotContain("is up.");
    }
    Files.delete(keys);
    fleet.up("--no-local");
  }

  @Test
  void a_first_start_prints_no_sign_in_link_since_its_output_may_lie_in_a_root() {
    assertThat(owner.run("start", "--port", "0", "--device-port", "0").err())
        .contains("For a link to the dashboard")
        .doesNotContain("sign-in#");
  }

  @Test
  void setup_enrols_a_device_whose_policy_then_follows_its_file() {
    fleet.up("--no-local");
    Machine laptop = fleet.machine("laptop");
    Machine.Running setup = laptop.start("setup");
    Stream.of("y", "nonsense", fleet.invite("laptop"), "missing", ".", "", "n", "y", "", "y")
        .forEach(setup::type);
    Machine.Output answered = setup.awaitExit();
    assertThat(answered.exitCode()).as(answered.err()).isZero();
    assertThat(answered.err())
        .contains("not a whole invite", "is not a folder", "Enrolled as laptop");
    RawMcp client = fleet.client(fleet.token("assistant"));
    Object[] write = {"device", "laptop", "path", "new.txt", "content", "x"};
    assertThat(client.call("write_file", write).isError()).isTrue();
    String seconds = "600." + ProcessHandle.current().pid();
    assertThat(
            client
                .call(
                    "start_process",
                    "command",
                    "echo begun; exec sleep " + seconds,
                    "wait_for",
                    "begun")
                .text())
        .contains("begun");
    eventually().until(() -> sleeps(seconds));

    laptop.run("config", "set", "filesystem.writable_roots", laptop.root().toString()).data();
    eventually().until(() -> !client.call("write_file", write).isError());
    assertThat(laptop.root().resolve("new.txt")).hasContent("x");
    assertThat(sleeps(seconds)).as("a command from before the change").isFalse();

    Path policy = laptop.home().resolve("device.yaml");
    String valid = Machine.read(policy);
    Machine.write(policy, valid + "\nprofil: full\n");
    eventually()
        .until(
            () ->
                Machine.read(laptop.home().resolve("logs/node.log"))
                    .contains("The policy in force stays"));
    assertThat(laptop.run("config", "check").refusal()).contains("Did you mean 'profile'?");
    assertThat(client.call("read_file", "path", "new.txt").isError()).isFalse();

    Machine.write(policy, valid.replace("profile: \"balanced\"", "profile: strict"));
    eventually()
        .until(
            () ->
                client
                    .call("delete_file", "device", "laptop", "path", "absent")
                    .anyText()
                    .startsWith("TOOL_DISABLED"));
    assertThat(laptop.run("audit").data()).contains("policy_changed");
  }

  @Test
  void agentmemory_gets_a_stored_secret_since_a_service_has_no_variables() throws IOException {
    var sent = new CompletableFuture<String>();
    var server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              sent.complete(exchange.getRequestHeaders().getFirst("Authorization"));
              exchange.close();
            });
    server.start();
    try {
      Machine.write(
          owner.home().resolve("gateway.yaml"),
          "memory: {provider: agentmemory, endpoint: 'http://127.0.0.1:%d'}"
              .formatted(server.getAddress().getPort()));
      new StoredSecrets(new Home(owner.home()))
          .change(all -> all.put("FLEETBRIDGE_MEMORY_SECRET", "stored"));
      fleet.up().owner().run("workspace", "add", "shop").data();
      fleet.client(fleet.token("assistant"), "/mcp/workspaces/shop").call("memory_status");

      assertThat(sent).isCompletedWithValue("Bearer stored");
    } finally {
      server.stop(0);
    }
  }

  private static boolean sleeps(String seconds) {
    return ProcessHandle.allProcesses()
        .anyMatch(process -> process.info().commandLine().orElse("").endsWith("/sleep " + seconds));
  }
}
