package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.pack.Packer;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Archives;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print an invite for a new device. It works once, for 15 minutes.")
public final class InviteCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "The device's name in the fleet.")
  private String name;

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "A label for it. Repeat it for more.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--scopes",
      split = ",",
      paramLabel = "SCOPE",
      description = "The most that any token may do on it. Default: all.")
  private @Nullable List<String> scopes;

  public InviteCommand() {}

  @Override
  public Integer call() throws Exception {
    var terms =
        new Device.Terms(
            scopes == null ? EnumSet.allOf(Scope.class) : Choices.of(Scope.class, scopes, "scope"),
            labels);
    packForOtherMachines(Home.fromEnvironment());
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.InviteDevice(name, terms), false));
  }

  /** An installation that was unpacked from an archive holds none to pass on. */
  private static void packForOtherMachines(Home home) throws Exception {
    if (Archives.current(home).isEmpty()
        && !Listeners.isLoopback(
            GatewayClient.status().path("device_address").asText().replaceFirst(":\\d+$", ""))) {
      Terminal.guide("Packing this installation for new devices, once.");
      new Packer(Archives.in(home)).pack();
    }
  }
}
