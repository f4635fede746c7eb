package dev.fleetbridge.cli.doctor;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.upstream.UpstreamCheck;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** Whether what device.yaml grants can work on this machine. */
record PolicyChecks(Home home, String name, DevicePolicy policy) {
  List<Finding> all() {
    var settings = new DeviceSettings(name, policy, home, Installation.folders());
    return Stream.of(
            Finding.of("roots", () -> roots(settings)),
            Finding.of("sandbox", () -> sandbox(settings)),
            Finding.of("upstreams", () -> upstreams(settings)),
            pause())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Finding> roots(DeviceSettings settings) {
    var roots = new Roots(settings, Disk.best());
    List<Finding> found =
        Stream.concat(
                roots.all().stream().map(PolicyChecks::access),
                roots.missing().stream()
                    .map(
                        root ->
                            Finding.failed(
                                "roots",
                                root.path() + " is missing, or may not be shared.",
                                "Create or mount it, or take it out of filesystem in device.yaml.")))
            .toList();
    return found.isEmpty()
        ? List.of(
            Finding.warning(
                "roots",
                "No folder is shared.",
                "Run `fleetbridge config set filesystem.roots DIR`."))
        : found;
  }

  private static Finding access(Root root) {
    boolean usable =
        Files.isReadable(root.path()) && (!root.writable() || Files.isWritable(root.path()));
    String access = root.writable() ? "read and write" : "read";
    return usable
        ? Finding.ok("roots", "Tools can " + access + " " + root.path() + ".")
        : Finding.failed(
            "roots",
            "This user cannot " + access + " " + root.path() + ".",
            "Change its permissions, or share another folder.");
  }

  private List<Finding> sandbox(DeviceSettings settings) {
    if (policy.commands().mode() == CommandPolicy.Mode.DISABLED) {
      return List.of(Finding.ok("sandbox", "Commands are off."));
    }
    if (new Roots(settings, Disk.best()).all().isEmpty()) {
      return List.of(
          Finding.warning(
              "sandbox",
              "It was not tried, since a command needs a shared folder.",
              "Share one, and run this again."));
    }
    return List.of(
        policy.commands().sandbox()
            ? SandboxTrial.run(settings)
            : Finding.warning(
                "sandbox",
                "The sandbox is off, so commands can do all that this user can.",
                "Run `fleetbridge config unset commands.sandbox`."));
  }

  private static List<Finding> upstreams(DeviceSettings settings) throws IOException {
    List<Finding> found = UpstreamCheck.all(settings).stream().map(PolicyChecks::health).toList();
    return found.isEmpty()
        ? List.of(Finding.ok("upstreams", "No MCP server is configured."))
        : found;
  }

  private static Finding health(UpstreamCheck server) {
    String detail = server.name() + ": " + server.summary();
    if (!server.healthy()) {
      return Finding.failed("upstreams", detail, server.remedy());
    }
    return server.warnings().isEmpty()
        ? Finding.ok("upstreams", detail)
        : Finding.warning("upstreams", detail, String.join("\n", server.warnings()));
  }

  private List<Finding> pause() {
    return Files.exists(home.pauseMarker())
        ? List.of(
            Finding.warning("link", "The device is paused.", "Run `fleetbridge device resume`."))
        : List.of();
  }
}
