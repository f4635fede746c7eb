package dev.fleetbridge.cli.cluster;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.setup.ClusterSetup;
import dev.fleetbridge.gateway.store.PostgresUrl;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run several gateways as one, on PostgreSQL.")
public final class ClusterCommand {
  /** Members note themselves every second, each by its own clock. */
  private static final Duration RECENTLY = Duration.ofSeconds(10);

  public ClusterCommand() {}

  /** The stable form of {@code cluster list --json}. */
  public record Listed(
      String name,
      boolean running,
      String clusterAddress,
      String deviceAddress,
      @Nullable Instant lastSeen) {}

  @Command(
      description = {
        "Make this stopped gateway the first of a cluster, and move its state from SQLite to PostgreSQL.",
        "The password, if there is one, is read from $"
            + PostgresUrl.PASSWORD_VARIABLE
            + " and saved with the keys."
      })
  int init(
      @Mixin PlaceFlags flags,
      @Option(
              names = "--database",
              required = true,
              paramLabel = "URL",
              description = "An empty database, as postgresql://USER@HOST:PORT/DATABASE.")
          String database)
      throws IOException, GeneralSecurityException {
    GatewayConfig config = setup().init(flags.place(), database);
    Terminal.guide(
        """
        This gateway is now %1$s, and its state is in PostgreSQL. What it had before is kept as *%2$s.
        Its own device is now named %1$s. Tokens and labels for `local` have followed it.
        Start it with `fleetbridge up`, and add gateways with `fleetbridge cluster prepare`."""
            .formatted(config.hostedDevice(), ClusterSetup.KEPT));
    if (Listeners.isLoopback(config.devices().host())
        && !Listeners.isLoopback(flags.place().host())) {
      Terminal.guide(
          "Devices on other machines cannot dial it until you set devices.host in gateway.yaml.");
    }
    return 0;
  }

  @Command(description = "Write the home folder of another gateway, with its keys and config.")
  int prepare(
      @Mixin PlaceFlags flags,
      @Option(
              names = "--into",
              required = true,
              paramLabel = "DIR",
              description = "A new folder to write it to.")
          Path folder)
      throws IOException {
    GatewayConfig config =
        setup().prepare(flags.place(), new Home(folder.toAbsolutePath().normalize()));
    Terminal.guide(
        """
        Move %s to %s, as its ~/.fleetbridge or $FLEETBRIDGE_HOME, and run `fleetbridge up` there.
        The folder holds the fleet's keys: send it only over a channel such as ssh, and keep no copy."""
            .formatted(folder, config.hostedDevice()));
    return 0;
  }

  @Command(description = "List the gateways.")
  int list(@Option(names = "--json", description = "Print JSON.") boolean json) throws IOException {
    Instant since = Instant.now().minus(RECENTLY);
    List<Listed> gateways =
        setup().list().stream()
            .map(
                gateway ->
                    new Listed(
                        gateway.name(),
                        gateway.seenAt() != null && gateway.seenAt().isAfter(since),
                        gateway.clusterAddress(),
                        gateway.deviceAddress(),
                        gateway.seenAt()))
            .toList();
    String text =
        json
            ? Json.text(gateways)
            : gateways.stream()
                .map(
                    gateway ->
                        "%s  %s  gateways dial %s, devices dial %s"
                            .formatted(
                                gateway.name(),
                                gateway.running() ? "running" : "stopped",
                                gateway.clusterAddress(),
                                gateway.deviceAddress()))
                .collect(joining("\n"));
    return Terminal.show(
        new ControlAnswer(true, text, gateways.isEmpty() ? "No gateway has started yet." : ""));
  }

  @Command(description = "Forget a gateway that is gone for good, and the device that it hosted.")
  int remove(@Parameters(paramLabel = "NAME") String name) throws IOException {
    setup().remove(name);
    Terminal.guide(
        "Removed " + name + ". Delete its home folder, which still holds the fleet's keys.");
    return 0;
  }

  private static ClusterSetup setup() {
    return new ClusterSetup(Home.fromEnvironment());
  }
}
