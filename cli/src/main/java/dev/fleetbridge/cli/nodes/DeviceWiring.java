package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.desktop.DesktopWorkers;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.ProcessWorkers;
import dev.fleetbridge.device.search.SearchWorkers;
import dev.fleetbridge.device.transfer.Transfers;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The workers that make up the product's device. */
public final class DeviceWiring {
  private static final String DISTRIBUTION = "fleetbridge.distribution";
  private static final String CHECKOUT = "fleetbridge.checkout";

  private DeviceWiring() {}

  public static DeviceNode start(String name, DevicePolicy policy, Home home) {
    return DeviceNode.start(
            new DeviceSettings(name, policy, home, installation()), DeviceWiring::workers)
        .reportingHealth();
  }

  /** How the owner starts this program, for commands that they can paste. */
  static String program() {
    String checkout = System.getProperty(CHECKOUT, "");
    return checkout.isEmpty()
        ? "fleetbridge"
        : Path.of(checkout).equals(Path.of("").toAbsolutePath())
            ? "./fleetbridge"
            : "'" + checkout.replace("'", "'\\''") + "/fleetbridge'";
  }

  private static List<Capability<?>> workers(ActorContext<Void> guardian, DeviceSettings settings)
      throws IOException {
    Roots roots = Roots.open(settings);
    Inventory inventory = Inventory.start(guardian, settings, roots);
    FileWorkers files = FileWorkers.start(guardian, settings, roots);
    return List.of(
        files,
        Transfers.start(guardian, settings, roots, files),
        SearchWorkers.start(guardian, settings, roots, inventory),
        ProcessWorkers.start(guardian, settings, roots, inventory),
        DesktopWorkers.start(guardian, settings));
  }

  /**
   * What the owner's next `fleetbridge` command would run. In a checkout, that is the build too.
   */
  private static List<Path> installation() {
    var folders = new ArrayList<Path>();
    folders.add(Path.of(System.getProperty("java.home")));
    Stream.ofNullable(System.getProperty(DISTRIBUTION))
        .map(folder -> Path.of(folder).normalize())
        .forEach(folders::add);
    String checkout = System.getProperty(CHECKOUT, "");
    if (!checkout.isEmpty()) {
      Stream.of(
              "fleetbridge",
              "pom.xml",
              ".mvn",
              "protocol",
              "policy",
              "node-runtime",
              "device-node",
              "gateway-node",
              "cli",
              "bench")
          .map(Path.of(checkout)::resolve)
          .forEach(folders::add);
    }
    return folders;
  }
}
