package dev.fleetbridge.device.uplink;

import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredJson;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Who a device is and which gateway it trusts. The private key never leaves this file. */
public record Identity(
    String name, String host, int port, String privateKey, String certificate, String authority) {

  public static Optional<Identity> load(Home home) throws IOException {
    return Files.exists(fileOf(home))
        ? Optional.of(StoredJson.read(fileOf(home), Identity.class))
        : Optional.empty();
  }

  void save(Home home) throws IOException {
    StoredJson.write(fileOf(home), this);
  }

  public SSLContext tls() throws GeneralSecurityException {
    return Tls.context(
        Tls.presenting(Keys.privateKey(privateKey), List.of(Keys.certificate(certificate))),
        Tls.trusting(Keys.certificate(authority)));
  }

  public String gateway() {
    return host + ":" + port;
  }

  private static Path fileOf(Home home) {
    return home.keys().resolve("device.json");
  }

  @Override
  public String toString() {
    return name;
  }
}
