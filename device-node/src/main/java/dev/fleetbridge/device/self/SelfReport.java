package dev.fleetbridge.device.self;

import dev.fleetbridge.device.calls.Capabilities;
import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The device's own account of its policy, for its owner, the gateway and callers. */
public record SelfReport(Supplier<DevicePolicy> inForce, Capabilities capabilities) {

  public Offer offer() {
    return Offer.newBuilder()
        .addAllTools(capabilities.offeredTools())
        .setHostname(hostname())
        .setPlatform(platform())
        .setVersion(Version.CURRENT)
        .addAllRoots(roots())
        .addAllWritableRoots(expanded(inForce.get().filesystem().writableRoots()))
        .setCommandMode(Names.of(inForce.get().commands().mode()))
        .setProfile(Names.of(inForce.get().profile()))
        .build();
  }

  public List<String> policyLines() {
    return Stream.concat(
            Stream.of("profile: " + Names.of(inForce.get().profile())),
            capabilities.describe().stream())
        .toList();
  }

  List<String> roots() {
    return expanded(inForce.get().filesystem().allRoots());
  }

  /** Nobody else knows what {@code ~} means here. */
  private static List<String> expanded(List<String> roots) {
    return roots.stream().map(root -> Home.expand(root).toString()).distinct().toList();
  }

  public static String platform() {
    return System.getProperty("os.name") + " " + System.getProperty("os.arch");
  }

  /** Linux is asked directly, because the JDK would look the name up in DNS and may wait long. */
  public static String hostname() {
    try {
      return Kernel.IS_LINUX
          ? Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "unknown";
    }
  }
}
