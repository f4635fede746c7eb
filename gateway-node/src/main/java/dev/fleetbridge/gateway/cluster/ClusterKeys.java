package dev.fleetbridge.gateway.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.enrollment.Authority;
import dev.fleetbridge.gateway.store.PostgresUrl;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredJson;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;

/**
 * keys/cluster.json, the same on every gateway: the authority that signs for gateways and for no
 * device, and the database's password.
 */
public record ClusterKeys(String privateKey, String certificate, String databasePassword) {
  public static ClusterKeys create() throws IOException, GeneralSecurityException {
    Authority authority = Authority.create();
    return new ClusterKeys(
            Keys.store(authority.key().getEncoded()),
            Keys.store(authority.certificate().getEncoded()),
            "")
        .withPasswordFromEnvironment();
  }

  public static ClusterKeys load(Home home) throws IOException {
    if (Files.notExists(home.clusterKeys())) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "gateway.yaml names a cluster, and " + home.clusterKeys() + " is missing.",
          "Make this gateway's folder with `fleetbridge cluster prepare` on a gateway of that cluster.");
    }
    return StoredJson.read(home.clusterKeys(), ClusterKeys.class).withPasswordFromEnvironment();
  }

  public void save(Home home) throws IOException {
    StoredJson.write(home.clusterKeys(), this);
  }

  private ClusterKeys withPasswordFromEnvironment() {
    return new ClusterKeys(
        privateKey,
        certificate,
        requireNonNullElse(System.getenv(PostgresUrl.PASSWORD_VARIABLE), databasePassword));
  }

  public Store openStore(ClusterConfig config) {
    return Store.open(PostgresUrl.parse(config.database()), databasePassword);
  }

  Authority authority() throws GeneralSecurityException {
    return new Authority(Keys.privateKey(privateKey), Keys.certificate(certificate));
  }

  @Override
  public String toString() {
    return "cluster keys";
  }
}
