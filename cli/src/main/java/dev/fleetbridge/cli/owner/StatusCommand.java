package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Show how this machine's gateway or device stands. Exits 1 if it is stopped.")
public final class StatusCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public StatusCommand() {}

  /** The stable form of {@code status --json} on a device. */
  public record DeviceStatus(
      String device, List<String> gateways, boolean running, boolean connected, boolean paused) {}

  @Override
  public Integer call() throws Exception {
    Home home = Home.fromEnvironment();
    return Terminal.show(
        NodeKind.of(home) == NodeKind.DEVICE
            ? ofDevice(home, Identity.load(home).orElseThrow())
            : GatewayClient.asOwner(new OwnerRequest.ShowStatus(), json));
  }

  private ControlAnswer ofDevice(Home home, Identity identity) throws IOException {
    boolean running = NodeKind.DEVICE.isRunning(home);
    var status =
        new DeviceStatus(
            identity.name(),
            identity.gateways(),
            running,
            running && Files.exists(home.linkMarker()),
            Files.exists(home.pauseMarker()));
    String state =
        !running ? "stopped" : status.connected() ? "connected" : "running, and trying to connect";
    String text =
        "device   %s: %s%s\ngateway  %s"
            .formatted(
                status.device(),
                state,
                status.paused() ? " (paused)" : "",
                String.join(", ", status.gateways()));
    return new ControlAnswer(
        running,
        json ? Json.tree(status).toString() : text,
        running
            ? "`fleetbridge audit` shows recent activity."
            : "Start it with `fleetbridge device run`.");
  }
}
