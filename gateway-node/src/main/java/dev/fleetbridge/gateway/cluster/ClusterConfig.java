package dev.fleetbridge.gateway.cluster;

import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.PostgresUrl;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import org.jspecify.annotations.Nullable;

/** The {@code cluster} section of gateway.yaml. `fleetbridge cluster` writes it. */
public record ClusterConfig(
    @Doc("This gateway's name in the cluster. The device that it hosts takes the same name.")
        String name,
    @Doc("The address that the other gateways dial.") @Default("127.0.0.1") String host,
    @Doc("The cluster port.") @Default("8793") @Range(min = 1, max = 65535) int port,
    @Doc(
            "The address to listen on. Unset: `host` if it is loopback or an IP address of this machine, else all.")
        @Nullable String bind,
    @Doc("The shared database, as postgresql://USER@HOST:PORT/DATABASE, with no password.")
        @Default("")
        String database,
    @Doc("On stopping, how long /healthz fails before the MCP port closes.")
        @Default("5")
        @Range(min = 0, max = 600)
        int drainSeconds) {

  public ClusterConfig {
    if (!Names.isPlain(name) || name.equalsIgnoreCase(Device.LOCAL)) {
      throw new IllegalArgumentException(
          "name takes up to 63 letters, digits, dots, dashes and underscores, and cannot be 'local'.");
    }
    Listeners.requireDiallable(host, "other gateways");
    if (database.isEmpty()) {
      throw new IllegalArgumentException(
          "several gateways cannot share SQLite, so a cluster needs `database`. Remove this section, and move to PostgreSQL with `fleetbridge cluster init`.");
    }
    var _ = PostgresUrl.parse(database);
  }

  /** Where the other gateways dial this one. */
  public String address() {
    return Listeners.address(host, port);
  }
}
