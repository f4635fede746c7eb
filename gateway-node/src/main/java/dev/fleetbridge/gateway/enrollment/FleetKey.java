package dev.fleetbridge.gateway.enrollment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret, in keys/fleet.json, that seals private keys in the database. Whoever can read only
 * the database therefore cannot pose as the gateway.
 */
public record FleetKey(String key) {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  /** The key is made only for a new fleet. Any other key would open nothing. */
  static FleetKey of(Home home, boolean isNewFleet) throws IOException {
    Path file = fileOf(home);
    if (Files.notExists(file)) {
      if (!isNewFleet) {
        throw wrongKey();
      }
      StoredJson.write(file, new FleetKey(Secrets.hex(KEY_BYTES)));
    }
    return StoredJson.read(file, FleetKey.class);
  }

  public static Path fileOf(Home home) {
    return home.keys().resolve("fleet.json");
  }

  /** A secret that every gateway of the fleet can work out, and that the database does not hold. */
  public String derive(String purpose) {
    return Sha256.hmacHex(key, purpose);
  }

  public String seal(String text) {
    String nonce = Secrets.hex(NONCE_BYTES);
    try {
      return nonce
          + HexFormat.of()
              .formatHex(cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  public String open(String sealed) {
    try {
      byte[] body = HexFormat.of().parseHex(sealed, 2 * NONCE_BYTES, sealed.length());
      return new String(
          cipher(Cipher.DECRYPT_MODE, sealed.substring(0, 2 * NONCE_BYTES)).doFinal(body), UTF_8);
    } catch (GeneralSecurityException e) {
      throw wrongKey();
    }
  }

  private Cipher cipher(int mode, String nonce) throws GeneralSecurityException {
    var cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(HexFormat.of().parseHex(key), "AES"),
        new GCMParameterSpec(TAG_BITS, HexFormat.of().parseHex(nonce)));
    return cipher;
  }

  private static Refusal wrongKey() {
    return new Refusal(
        ErrorCode.INVALID_CONFIG,
        "keys/fleet.json is missing, or does not belong to this database.",
        "Restore it from a backup, or copy it from another gateway of this fleet.");
  }

  @Override
  public String toString() {
    return "fleet key";
  }
}
