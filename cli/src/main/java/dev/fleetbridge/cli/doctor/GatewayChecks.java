package dev.fleetbridge.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.http.PemFiles;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;

/** Whether a gateway has its ports, keys and certificates. */
record GatewayChecks(Home home, GatewayConfig config) {

  List<Finding> all() {
    return Stream.of(
            Finding.of("ports", new PortChecks(home, config)::all),
            Finding.of("keys", this::store),
            Finding.of("certificates", this::https),
            Finding.of("link", this::devices))
        .flatMap(List::stream)
        .toList();
  }

  private List<Finding> store() throws IOException, GeneralSecurityException {
    if (!home.hasGateway()) {
      return List.of(
          Finding.warning(
              "keys",
              "No gateway has run from " + home.folder() + " yet.",
              "Run `fleetbridge up`, or `fleetbridge setup`."));
    }
    try (Store store = config.openStore(home)) {
      X509Certificate authority =
          Authorities.open(home, store, new Directory(store, List.of()), InstantSource.system())
              .current()
              .certificate();
      return List.of(
          Finding.ok("keys", "The fleet key opens the database."),
          MachineChecks.validity(
              "The fleet's authority", authority, "Run `fleetbridge ca rotate`."),
          config.cluster() == null ? clockAgainstFiles() : clockAgainst(store));
    }
  }

  /** A lone gateway has no other clock to ask, but can tell that its own has gone back. */
  private Finding clockAgainstFiles() throws IOException {
    Duration ahead =
        Duration.between(Files.getLastModifiedTime(home.database()).toInstant(), Instant.now());
    return ahead.isNegative()
        ? MachineChecks.clock(ahead, "the last change of the database")
        : Finding.ok(
            "clock", "It has not gone back. `doctor` on a device compares the two clocks.");
  }

  private static Finding clockAgainst(Store store) {
    Instant theirs =
        store
            .read(
                database ->
                    database
                        .createQuery("SELECT CURRENT_TIMESTAMP")
                        .mapTo(OffsetDateTime.class)
                        .one())
            .toInstant();
    return MachineChecks.clock(Duration.between(theirs, Instant.now()), "the database's");
  }

  private List<Finding> https() {
    GatewayConfig.Certificate files = config.serve().tls();
    return files == null
        ? List.of()
        : List.of(
            MachineChecks.validity(
                files.certificate(),
                PemFiles.checked(files),
                "Renew it, then run `fleetbridge restart`."));
  }

  private List<Finding> devices() throws IOException, GeneralSecurityException {
    if (!NodeKind.GATEWAY.isRunning(home)) {
      return List.of();
    }
    JsonNode status = GatewayClient.status();
    String detail =
        status.path("devices_online") + " of " + status.path("devices") + " devices are online.";
    return List.of(
        status.path("devices_online").asInt() == status.path("devices").asInt()
            ? Finding.ok("link", detail)
            : Finding.warning(
                "link",
                detail,
                "`fleetbridge devices` names the others. Run `fleetbridge doctor` on them."));
  }
}
