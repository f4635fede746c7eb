package dev.fleetbridge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands through the whole product, on devices that are processes of their own. */
class CommandsIT {
  @AutoClose private TestFleet fleet;

  @BeforeEach
  void prepare(@TempDir Path folder) {
    fleet = new TestFleet(folder);
  }

  @Test
  void a_session_survives_a_gateway_restart_and_ends_with_its_device() {
    fleet.up("--no-local");
    Machine.Running device = fleet.join("laptop", "--write", "--commands", "--no-sandbox");
    RawMcp client = fleet.client(fleet.token("claude"), "/mcp?structured=true");
    String session = startTree(client);
    List<ProcessHandle> tree = treeOf(device);

    fleet.gateway().stop();
    fleet.up("--no-local");
    Machine.eventually().until(() -> !client.call("list_sessions").isError());

    assertThat(
            client
                .call(
                    "interact_with_process",
                    "session_id",
                    session,
                    "input",
                    "again",
                    "wait_for",
                    "again")
                .structured()
                .get("output")
                .asText())
        .isEqualTo("again\n");
    assertEndsWith(device, tree);
  }

  @Test
  @Tag("heavy")
  void a_sandboxed_tree_ends_when_its_device_is_killed_under_either_backend() throws IOException {
    Path broken = fleet.owner().root().resolve("bwrap");
    Machine.write(broken, "#!/bin/sh\nexit 1\n");
    Files.setPosixFilePermissions(broken, PosixFilePermissions.fromString("rwx------"));
    fleet.up("--no-local");
    for (var backend : Map.of("bubblewrap", "", "Landlock", broken.getParent() + ":").entrySet()) {
      String name = backend.getKey().toLowerCase(Locale.ROOT);
      Machine.Running device =
          fleet
              .machine(name)
              .start(
                  Map.of("PATH", backend.getValue() + "/usr/bin:/bin"),
                  "join",
                  fleet.invite(name),
                  "--write",
                  "--commands")
              .awaitLog("Connected to");
      assertThat(device.log()).contains("sandboxed with " + backend.getKey());
      startTree(fleet.client(fleet.token(name, "--devices", name), "/mcp?structured=true"));

      assertEndsWith(device, treeOf(device));
    }
  }

  @Test
  @Tag("heavy")
  void a_sandboxed_command_cannot_approve_make_tokens_or_change_policy() {
    Machine owner = fleet.owner();
    Path home = owner.home();
    Machine.write(
        home.resolve("device.yaml"),
        """
        filesystem: {writable_roots: ['%s']}
        commands: {mode: unrestricted, network: allow, readable: ['%s', '%s']}
        """
            .formatted(
                home.getParent(),
                Machine.LAUNCHER.getParent().getParent(),
                System.getProperty("java.home")));
    String policy = Machine.read(home.resolve("device.yaml"));
    fleet.up();
    RawMcp client = fleet.client(fleet.token("claude"));
    client.call("run_command", "command", "rm -r root").refusal();
    String id = owner.run("approvals", "--json").json().get(0).get("id").asText();
    String cli = "FLEETBRIDGE_HOME='%s' '%s' ".formatted(home, Machine.LAUNCHER);

    assertThat(run(client, cli + "--version")).startsWith("exit 0");
    for (String attempt :
        List.of(
            cli + "approve " + id,
            cli + "token create mine",
            "ls home",
            "cat home/run/*",
            "echo 'profile: full' >> home/device.yaml",
            "mv home old")) {
      assertThat(run(client, attempt)).as(attempt).matches("(?s)exit [12] .*");
    }

    assertThat(owner.run("token", "list").data()).contains("claude").doesNotContain("mine");
    assertThat(home.resolve("device.yaml")).hasContent(policy);
    assertThat(client.call("run_command", "command", "rm -r root").refusal()).contains(id);
    owner.run("approve", id).data();
    assertThat(run(client, "rm -r root")).startsWith("exit 0");
  }

  @Test
  @Tag("heavy")
  void an_npm_project_builds_and_passes_its_tests_in_the_sandbox() {
    Path root = fleet.owner().root();
    Machine.write(root.resolve("sum/package.json"), "{\"name\": \"sum\", \"version\": \"1.0.0\"}");
    Machine.write(root.resolve("sum/index.js"), "module.exports = (a, b) => a + b;");
    Machine.write(
        root.resolve("package.json"),
        """
        {"name": "app", "dependencies": {"sum": "file:sum"}, "scripts": {"test": "node --test app.test.js"}}
        """);
    Machine.write(
        root.resolve("app.test.js"),
        "require('node:test')('adds', () => require('node:assert').equal(require('sum')(2, 3), 5));");
    Machine.write(root.resolve(".env"), "SECRET=1");
    RawMcp client = fleet.up("--write", "--commands").client(fleet.token("claude"));
    String build = "npm install --offline --no-audit --no-update-notifier && npm test";

    assertThat(client.call("run_command", "command", build).refusal())
        .startsWith("APPROVAL_REQUIRED");
    fleet
        .owner()
        .run("approve", fleet.owner().run("approvals", "--json").json().get(0).get("id").asText())
        .data();

    assertThat(run(client, build)).startsWith("exit 0").contains("pass 1");
  }

  @Test
  @Tag("heavy")
  void endless_output_leaves_memory_flat_and_other_calls_answered() {
    fleet.up("--no-local");
    long pid = fleet.join("laptop", "--write", "--commands").process().pid();
    RawMcp client = fleet.client(fleet.token("claude"), "/mcp?structured=true");
    String session =
        client
            .call("start_process", "command", "yes", "wait_seconds", 5)
            .structured()
            .get("session_id")
            .asText();
    long early = residentKib(pid);

    var waiting =
        client.callLater("read_process_output", "session_id", session, "wait_seconds", 25);
    assertThat(run(client, "echo meanwhile")).contains("meanwhile");

    assertThat(waiting.join().structured().get("dropped_bytes").asLong()).isGreaterThan(100 << 20);
    assertThat(residentKib(pid) - early).isLessThan(32 << 10);
  }

  private static String run(RawMcp client, String command) {
    return client.call("run_command", "command", command).text();
  }

  private static String startTree(RawMcp client) {
    String tree = "(setsid sleep 300.25 &); sleep 300.25 & echo ready; cat";
    return client
        .call("start_process", "command", tree, "wait_for", "ready")
        .structured()
        .get("session_id")
        .asText();
  }

  /** Both sleeps, found by their folder, since the detached one may no longer be a descendant. */
  private List<ProcessHandle> treeOf(Machine.Running device) {
    Path root = device.outFile().resolveSibling("root");
    Callable<List<ProcessHandle>> find =
        () ->
            ProcessHandle.allProcesses()
                .filter(process -> isSleep(process) && runsIn(process, root))
                .toList();
    return Machine.eventually().until(find, found -> found.size() == 2);
  }

  private static void assertEndsWith(Machine.Running device, List<ProcessHandle> tree) {
    assertThat(tree).allMatch(CommandsIT::isSleep);
    device.kill();
    Machine.eventually().until(() -> tree.stream().noneMatch(CommandsIT::isSleep));
  }

  private static boolean isSleep(ProcessHandle process) {
    return process.info().commandLine().orElse("").endsWith("sleep 300.25");
  }

  private static boolean runsIn(ProcessHandle process, Path folder) {
    try {
      return Files.isSameFile(Path.of("/proc/" + process.pid() + "/cwd"), folder);
    } catch (IOException gone) {
      return false;
    }
  }

  private static long residentKib(long pid) {
    return Long.parseLong(
        Machine.read(Path.of("/proc/" + pid + "/status"))
            .replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
  }
}
