package dev.fleetbridge.device.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.calls.Capabilities;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** A device that offers commands, on a small machine of folders made for it. */
final class CommandDevice implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  final Path root;
  final Path readOnlyRoot;
  final Path outside;
  final Path userHome;
  final Path installation;
  final Map<String, String> environment = new HashMap<>();
  Path home;

  private final Path programs;
  private TestDevice device;

  CommandDevice(Path folder) throws IOException {
    Path machine = folder.toRealPath();
    root = Files.createDirectories(machine.resolve("root"));
    readOnlyRoot = Files.createDirectories(machine.resolve("shelf"));
    outside = Files.createDirectories(machine.resolve("root-sibling"));
    userHome = Files.createDirectories(machine.resolve("user"));
    programs = Files.createDirectories(userHome.resolve("tools/bin"));
    installation = root.resolve("vendor/fleetbridge");
    home = machine.resolve("state");
    environment.put("PATH", programs + ":/usr/local/bin:/usr/bin:/bin");
    environment.put("HOME", userHome.toString());
    environment.put("LC_ALL", "C.UTF-8");
  }

  /**
   * Starts it, or starts it again, with these keys under `commands` and further top-level lines.
   */
  CommandDevice start(String commands, String... lines) throws IOException {
    close();
    var state = new Home(home);
    String yaml =
        "filesystem: {roots: ['%s', '%s'], writable_roots: ['%s']}\ncommands: {%s}\n%s"
            .formatted(root, readOnlyRoot, root, commands, String.join("\n", lines));
    PrivateFiles.write(state.deviceConfig(), yaml.getBytes(UTF_8));
    var settings =
        new DeviceSettings(
            "test",
            ConfigFiles.load(state.deviceConfig(), DevicePolicy.class),
            state,
            List.of(installation));
    device =
        new TestDevice(
            DeviceNode.start(
                settings,
                (guardian, _) -> {
                  Roots roots = Roots.open(settings);
                  Inventory inventory = Inventory.start(guardian, settings, roots);
                  return List.of(
                      new ProcessWorkers(guardian, settings, roots, inventory, environment));
                }));
    return this;
  }

  /** Puts a bwrap first on the PATH that fails as one does without user namespaces. */
  CommandDevice withoutBubblewrap() throws IOException {
    install("bwrap", "echo 'bwrap: no permission to create a namespace' >&2; exit 1");
    return this;
  }

  Path install(String name, String script) throws IOException {
    Path program = write(programs.resolve(name), "#!/bin/sh\n" + script + "\n");
    return Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  TestDevice.Pending call(String tool, Object... arguments) {
    return device.call(tool, arguments);
  }

  TestDevice.Pending command(String line, Object... more) {
    return call("run_command", with("command", line, more));
  }

  JsonNode run(String line, Object... more) {
    return command(line, more).json();
  }

  /** The output of a command that must succeed. */
  String output(String line, Object... more) {
    JsonNode result = run(line, more);
    assertThat(result.path("exit_code").asInt(-1)).as("%s", result).isZero();
    return result.get("stdout").asText().strip();
  }

  /** The errors of a command that must fail. */
  String errors(String line, Object... more) {
    JsonNode result = run(line, more);
    assertThat(result.path("exit_code").asInt()).as("%s", result).isNotZero();
    return result.get("stderr").asText();
  }

  JsonNode open(String line, Object... more) {
    return call("start_process", with("command", line, more)).json();
  }

  /** Starts a session and waits for a line of its output. */
  String session(String line, String waitFor, Object... more) {
    JsonNode first = open(line, with("wait_for", waitFor, more));
    assertThat(first.get("running").asBoolean()).as("%s", first).isTrue();
    return first.get("session_id").asText();
  }

  JsonNode read(String session, Object... more) {
    return call("read_process_output", with("session_id", session, more)).json();
  }

  /** Types a line, and reads until the pattern shows or the session ends. */
  JsonNode type(String session, String input, String waitFor) {
    return call("interact_with_process", "session_id", session, "input", input, "wait_for", waitFor)
        .json();
  }

  Capabilities capabilities() {
    return device.node().capabilities();
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /**
   * A number of seconds that no other sleep on the machine has, by which its processes are found.
   */
  static String uniqueSeconds() {
    return "300." + ThreadLocalRandom.current().nextInt(100_000_000, 1_000_000_000);
  }

  static List<ProcessHandle> sleepers(String seconds) {
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                Arrays.equals(process.info().arguments().orElse(null), new String[] {seconds}))
        .toList();
  }

  static void awaitSleepers(String seconds, int count) {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> sleepers(seconds).size() == count);
  }

  private static Object[] with(String name, Object value, Object[] more) {
    return Stream.concat(Stream.of(name, value), Stream.of(more)).toArray();
  }

  @Override
  public void close() {
    if (device != null) {
      device.close();
    }
  }
}
