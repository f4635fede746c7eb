package dev.fleetbridge.device.browser.link;

import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** What a device and its extension share: a loopback port, and a token that neither ever sends. */
public record Pairing(@Range(min = 1, max = 65_535) int port, String token) {
  /** The key in the extension's manifest fixes its id, wherever it is loaded from. */
  public static final String ORIGIN = "chrome-extension://ppniajnfakehbhiekbhliojmcgghchng";

  /** Raised when an older extension could no longer serve this device. */
  public static final int PROTOCOL = 3;

  public static Pairing create(int port) {
    return new Pairing(port, randomWord());
  }

  public static Optional<Pairing> savedIn(Home home) throws IOException {
    return Files.exists(file(home))
        ? Optional.of(StoredJson.read(file(home), Pairing.class))
        : Optional.empty();
  }

  public void saveIn(Home home) throws IOException {
    StoredJson.write(file(home), this);
  }

  /** The one word that the extension needs. */
  public String code() {
    return port + "-" + token;
  }

  /** What the side of that name, device or extension, shows for these two nonces. */
  public String proof(String side, String extensionNonce, String deviceNonce) {
    return Sha256.hmacHex(token, String.join(" ", side, "" + port, extensionNonce, deviceNonce));
  }

  @Override
  public String toString() {
    return "port " + port;
  }

  static String randomWord() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  private static Path file(Home home) {
    return home.keys().resolve("browser.json");
  }
}
