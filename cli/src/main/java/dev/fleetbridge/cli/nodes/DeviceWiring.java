package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.browser.BrowserWorkers;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.desktop.DesktopWorkers;
import dev.fleetbridge.device.documents.DocumentWorkers;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.ProcessWorkers;
import dev.fleetbridge.device.repo.RepoWorkers;
import dev.fleetbridge.device.search.SearchWorkers;
import dev.fleetbridge.device.self.WorkspaceFacts;
import dev.fleetbridge.device.summaries.Summarizer;
import dev.fleetbridge.device.transfer.Transfers;
import dev.fleetbridge.device.upstream.UpstreamServers;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.util.List;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The workers that make up the product's device. */
public final class DeviceWiring {

  private DeviceWiring() {}

  public static DeviceNode start(String name, DevicePolicy policy, Home home) {
    return DeviceNode.start(
            new DeviceSettings(name, policy, home, Installation.folders()), DeviceWiring::workers)
        .reportingHealth();
  }

  private static List<Capability<?>> workers(ActorContext<Void> guardian, DeviceSettings settings)
      throws IOException {
    Roots roots = Roots.open(settings);
    Inventory inventory = Inventory.start(guardian, settings, roots);
    FileWorkers files = FileWorkers.start(guardian, settings, roots);
    ProcessWorkers processes = ProcessWorkers.start(guardian, settings, roots, inventory);
    return List.of(
        files,
        Transfers.start(guardian, settings, roots, files),
        SearchWorkers.start(guardian, settings, roots, inventory),
        processes,
        new RepoWorkers(settings, roots, inventory, processes),
        new WorkspaceFacts(settings, roots),
        BrowserWorkers.start(guardian, settings, roots),
        DocumentWorkers.start(guardian, settings, roots, files),
        new Summarizer(roots),
        UpstreamServers.start(guardian, settings, roots),
        DesktopWorkers.start(guardian, settings));
  }
}
