package dev.fleetbridge.gateway.setup;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.cluster.ClusterKeys;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.enrollment.FleetKey;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Gateways;
import dev.fleetbridge.gateway.store.Snapshot;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a gateway into the first of a cluster, and adds and removes the others. */
public record ClusterSetup(Home home) {
  /** Added to the names of what a cluster no longer uses. */
  public static final String KEPT = ".before-cluster";

  /** Where a gateway is. What is null stays as it is in the gateway.yaml that it starts from. */
  public record Place(
      String name,
      String host,
      @Nullable Integer clusterPort,
      @Nullable Integer mcpPort,
      @Nullable String deviceHost,
      @Nullable Integer devicePort) {

    private GatewayYaml applyTo(GatewayYaml yaml) {
      return yaml.set("cluster", "name", name)
          .set("cluster", "host", host)
          .set("cluster", "port", clusterPort)
          .set("serve", "port", mcpPort)
          .set("devices", "host", deviceHost)
          .set("devices", "port", devicePort);
    }
  }

  /**
   * Copies this gateway's SQLite database, if it has one, to an empty PostgreSQL one. Until the new
   * gateway.yaml is written, the gateway would still start as it did before.
   */
  public GatewayConfig init(Place place, String database)
      throws IOException, GeneralSecurityException {
    try (var _ = NodeLock.acquire(home, "gateway")) {
      GatewayYaml yaml = GatewayYaml.of(home);
      if (yaml.config().cluster() != null) {
        throw new Refusal(
            ErrorCode.ALREADY_EXISTS,
            "This gateway belongs to a cluster already.",
            "Add another with `fleetbridge cluster prepare`.");
      }
      GatewayConfig config = place.applyTo(yaml).set("cluster", "database", database).config();
      ClusterKeys keys = ClusterKeys.create();
      try (Store shared = keys.openStore(requireNonNull(config.cluster()))) {
        fill(shared, config);
      }
      keys.save(home);
      if (Files.exists(home.gatewayConfig())) {
        PrivateFiles.write(kept(home.gatewayConfig()), Files.readAllBytes(home.gatewayConfig()));
      }
      yaml.save();
      if (Files.exists(home.database())) {
        // Under its own name it could be started by mistake, and honour tokens revoked since.
        Files.move(home.database(), kept(home.database()), StandardCopyOption.REPLACE_EXISTING);
      }
      return config;
    }
  }

  private void fill(Store shared, GatewayConfig config)
      throws IOException, GeneralSecurityException {
    if (!Snapshot.of(shared).isEmpty()) {
      throw new Refusal(
          ErrorCode.NOT_EMPTY,
          "That database holds a fleet already. Nothing was changed.",
          "Give an empty one. To join that fleet, run `fleetbridge cluster prepare` on one of its gateways.");
    }
    if (Files.exists(home.database())) {
      try (Store own = Store.open(home)) {
        new Gateways(own).requireRoomFor(entryOf(config));
        Snapshot.of(own).withLocalNamed(config.hostedDevice()).writeTo(shared);
      }
    }
    Authorities.open(home, shared, new Directory(shared, List.of()), InstantSource.system());
  }

  /** Writes the home folder of another gateway. It becomes a member when it first starts. */
  public GatewayConfig prepare(Place place, Home other) throws IOException {
    GatewayConfig own = clustered();
    var yaml = new GatewayYaml(other, GatewayYaml.of(home).keys());
    yaml.section("cluster").remove("bind");
    yaml.section("devices").put("host", place.host()).remove("bind");
    yaml.set("files_route", "device", own.filesDevice());
    InetAddress served = Listeners.resolve(own.serve().host(), "serve.host");
    if (!served.isLoopbackAddress() && !served.isAnyLocalAddress()) {
      yaml.set("serve", "host", place.host());
    }
    GatewayConfig config = place.applyTo(yaml).config();
    requireEmpty(other.folder());
    SharedFolders.refuseInside(home, other.folder());
    try (Store shared = own.openStore(home)) {
      if (place.name().equals(own.hostedDevice())) {
        throw new Refusal(
            ErrorCode.ALREADY_EXISTS,
            "This gateway is named " + place.name() + ".",
            "Give the new one another name.");
      }
      new Gateways(shared).makeRoomFor(entryOf(config));
    }
    PrivateFiles.createFolder(other.folder());
    PrivateFiles.write(FleetKey.fileOf(other), Files.readAllBytes(FleetKey.fileOf(home)));
    ClusterKeys.load(home).save(other);
    yaml.save();
    return config;
  }

  public List<Gateways.Entry> list() throws IOException {
    try (Store shared = clustered().openStore(home)) {
      return new Gateways(shared).all();
    }
  }

  /** Devices stop dialling it. If it is running, it exits. */
  public void remove(String name) throws IOException {
    try (Store shared = clustered().openStore(home)) {
      if (!new Gateways(shared).remove(name, Instant.now())) {
        throw new Refusal(
            ErrorCode.NOT_FOUND,
            "The cluster has no gateway named " + Names.quote(name) + ".",
            "`fleetbridge cluster list` shows those that it has.");
      }
    }
  }

  private GatewayConfig clustered() {
    GatewayConfig config = GatewayYaml.of(home).config();
    if (config.cluster() == null) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "The gateway in "
              + home.folder()
              + " is not part of a cluster, and several gateways cannot share SQLite.",
          "Move it to PostgreSQL with `fleetbridge cluster init`.");
    }
    return config;
  }

  private static Gateways.Entry entryOf(GatewayConfig config) {
    return new Gateways.Entry(
        config.hostedDevice(),
        requireNonNull(config.cluster()).address(),
        Listeners.address(config.devices().host(), config.devices().port()),
        null);
  }

  private static void requireEmpty(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.findAny().isPresent()) {
          throw new Refusal(ErrorCode.NOT_EMPTY, folder + " is not empty.", "Name a new folder.");
        }
      }
    }
  }

  private static Path kept(Path file) {
    return file.resolveSibling(file.getFileName() + KEPT);
  }
}
