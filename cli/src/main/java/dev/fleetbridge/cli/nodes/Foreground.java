package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.uplink.ConnectProxy;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.device.uplink.Uplink;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What nodes in the foreground share: the start-up report, and an orderly stop. */
public final class Foreground {
  private static final Logger LOG = LoggerFactory.getLogger(Foreground.class);

  private Foreground() {}

  /** Closes the parts, in order, when the process exits or is told to. */
  public static void closeOnExit(List<? extends AutoCloseable> parts) {
    Runtime.getRuntime()
        .addShutdownHook(
            Thread.ofPlatform()
                .name("shutdown")
                .unstarted(
                    () -> {
                      for (AutoCloseable part : parts) {
                        try {
                          part.close();
                        } catch (Exception e) {
                          LOG.warn("Did not stop cleanly: {}", e.toString());
                        }
                      }
                    }));
  }

  static String policyOf(DeviceNode device, String name, Settings<DevicePolicy> settings) {
    var text = new StringJoiner("\n  ").add("Policy of %s (%s):".formatted(name, settings.file()));
    device.describe().forEach(text::add);
    if (device.hello().getOffer().getRootsCount() == 0) {
      text.add(
          "No folder is shared. Add one with --root DIR, or under filesystem.roots in that file.");
    }
    return text.toString();
  }

  /** Runs an enrolled device until the gateway turns it away for good. */
  static int runDevice(
      Identity identity,
      Settings<DevicePolicy> settings,
      DeviceFlags flags,
      Home home,
      NodeLock lock)
      throws IOException, GeneralSecurityException, InterruptedException {
    NodeProcess.become(home);
    Files.deleteIfExists(home.linkMarker());
    new NodeLog(home).keep();
    DeviceFlags lasting = flags.beyond(settings);
    URI proxy = ConnectProxy.parse(settings.value().gateway().proxy());
    DeviceNode device =
        DeviceWiring.start(identity.name(), settings.value(), home)
            .following(settings.file(), () -> lasting.settings(home).value());
    closeOnExit(List.of(device, lock));
    Terminal.guide(policyOf(device, identity.name(), settings));
    try (var _ =
        RunningNode.publish(
            home,
            Stream.concat(NodeKind.DEVICE.command().stream(), lasting.words().stream()).toList())) {
      throw new Refusal(new Uplink(identity, device, proxy, device.audit(), home).run());
    }
  }
}
