package dev.fleetbridge.runtime.tls;

import dev.fleetbridge.protocol.Sha256;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** P-256 keys and X.509 certificates, and their stored form: DER in base64. */
public final class Keys {
  private Keys() {}

  public static KeyPair generate() throws GeneralSecurityException {
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  /** The hash that identifies a key: a device's identity, or the pin in an invite. */
  public static String pin(PublicKey key) {
    return Sha256.hex(key.getEncoded());
  }

  public static String store(byte[] der) {
    return Base64.getEncoder().encodeToString(der);
  }

  public static PrivateKey privateKey(String stored) throws GeneralSecurityException {
    return KeyFactory.getInstance("EC")
        .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder().decode(stored)));
  }

  public static PublicKey publicKey(byte[] der) throws GeneralSecurityException {
    return KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(der));
  }

  public static X509Certificate certificate(String stored) throws CertificateException {
    var der = new ByteArrayInputStream(Base64.getDecoder().decode(stored));
    return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(der);
  }
}
