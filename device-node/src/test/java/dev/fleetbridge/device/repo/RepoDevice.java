package dev.fleetbridge.device.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.ProcessWorkers;
import dev.fleetbridge.device.search.SearchWorkers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A device with the repo toolset, and one writable root that holds a project for each test. */
final class RepoDevice implements AutoCloseable {
  static final String SHELL = "commands: {mode: unrestricted}";

  final Path root;
  final Path home;
  private final TestDevice device;
  private int projects;

  RepoDevice(Path folder, String... yaml) throws IOException {
    this(folder, Path.of("/usr/bin"), yaml);
  }

  /** With a folder of programs first on its PATH. */
  RepoDevice(Path folder, Path programs, String... yaml) throws IOException {
    var environment = Map.of("PATH", programs + ":/usr/bin:/bin", "HOME", folder.toString());
    root = Files.createDirectories(folder.toRealPath().resolve("root"));
    home = Files.createTempDirectory(folder.toRealPath(), "state");
    device =
        TestDevice.start(
            home,
            "filesystem: {writable_roots: ['%s'], deny_except: [.env.sample]}\n%s"
                .formatted(root, String.join("\n", yaml)),
            (guardian, settings) -> {
              Roots roots = Roots.open(settings);
              Inventory inventory = Inventory.start(guardian, settings, roots);
              var processes = new ProcessWorkers(guardian, settings, roots, inventory, environment);
              return List.of(
                  SearchWorkers.start(guardian, settings, roots, inventory),
                  processes,
                  new RepoWorkers(settings, roots, inventory, processes));
            });
  }

  /** A new folder with these paths and texts in turn. */
  Path project(String... pathsAndTexts) throws IOException {
    Path project = Files.createDirectory(root.resolve(home.getFileName() + "-" + projects++));
    write(project, pathsAndTexts);
    return project;
  }

  /** The same, committed to a new repository. */
  Path repository(String... pathsAndTexts) throws IOException {
    Path project = project(pathsAndTexts);
    shell(
        project,
        "git init -q -b main && git config user.name Ann && git config user.email ann@example.test && git add -A && git commit -q --allow-empty -m First");
    return project;
  }

  /** A call in the workspace of that project. */
  TestDevice.Pending call(Path project, String tool, Object... arguments) {
    return device.call(tool, arguments).in(project);
  }

  TestDevice.Pending git(Path project, String... args) {
    return call(project, "git", "args", List.of(args));
  }

  DeviceNode node() {
    return device.node();
  }

  static void write(Path project, String... pathsAndTexts) throws IOException {
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      Path file = project.resolve(pathsAndTexts[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, pathsAndTexts[i + 1]);
    }
  }

  /** Runs a line as the owner would, outside the device. */
  static String shell(Path folder, String line) throws IOException {
    var command =
        new ProcessBuilder("/bin/sh", "-c", line)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    command.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output.strip();
  }

  @Override
  public void close() {
    device.close();
  }
}
