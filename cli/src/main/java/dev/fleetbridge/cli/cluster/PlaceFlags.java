package dev.fleetbridge.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.gateway.setup.ClusterSetup;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The name and addresses of one gateway. */
final class PlaceFlags {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The gateway's name, which the device that it hosts takes too.")
  private String name;

  @Option(
      names = "--host",
      required = true,
      paramLabel = "ADDR",
      description = "The address that the other gateways dial.")
  private @Nullable String host;

  @Option(
      names = "--cluster-port",
      paramLabel = "PORT",
      description = "The port that the other gateways dial (8793).")
  private @Nullable Integer clusterPort;

  @Option(names = "--port", paramLabel = "PORT", description = "The MCP port.")
  private @Nullable Integer port;

  @Option(
      names = "--device-host",
      paramLabel = "ADDR",
      description = "The address that devices dial.")
  private @Nullable String deviceHost;

  @Option(names = "--device-port", paramLabel = "PORT", description = "The port that devices dial.")
  private @Nullable Integer devicePort;

  ClusterSetup.Place place() {
    return new ClusterSetup.Place(
        name, requireNonNull(host), clusterPort, port, deviceHost, devicePort);
  }
}
