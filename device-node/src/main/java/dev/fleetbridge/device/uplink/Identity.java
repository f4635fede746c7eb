package dev.fleetbridge.device.uplink;

import dev.fleetbridge.protocol.link.Certified;
import dev.fleetbridge.protocol.link.Directions;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredJson;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;

/**
 * Who a device is and whom it trusts. The private key never leaves this file.
 *
 * @param gateways as host:port. The first is the invite's; the gateways told it the others.
 */
public record Identity(
    String name, List<String> gateways, String privateKey, String certificate, String authority) {

  public static Optional<Identity> load(Home home) throws IOException {
    return Files.exists(fileOf(home))
        ? Optional.of(StoredJson.read(fileOf(home), Identity.class))
        : Optional.empty();
  }

  void save(Home home) throws IOException {
    StoredJson.write(fileOf(home), this);
  }

  public Dial.Trust trust() throws GeneralSecurityException {
    X509Certificate root = Keys.certificate(authority);
    KeyManager[] own =
        Tls.presenting(Keys.privateKey(privateKey), List.of(Keys.certificate(certificate)));
    return new Dial.Trust(Tls.context(own, Tls.trusting(root)), Keys.pin(root.getPublicKey()));
  }

  Identity following(Directions directions) {
    List<String> known =
        directions.getGatewaysCount() == 0
            ? gateways
            : Stream.concat(Stream.of(gateways.getFirst()), directions.getGatewaysList().stream())
                .distinct()
                .toList();
    return directions.hasRenewal()
        ? certified(name, known, privateKey, directions.getRenewal())
        : new Identity(name, known, privateKey, certificate, authority);
  }

  static Identity certified(
      String name, List<String> gateways, String privateKey, Certified certified) {
    return new Identity(
        name,
        gateways,
        privateKey,
        Keys.store(certified.getCertificate().toByteArray()),
        Keys.store(certified.getAuthority().toByteArray()));
  }

  private static Path fileOf(Home home) {
    return home.keys().resolve("device.json");
  }

  @Override
  public String toString() {
    return name;
  }
}
