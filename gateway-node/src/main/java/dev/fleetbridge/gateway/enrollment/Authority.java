package dev.fleetbridge.gateway.enrollment;

import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredJson;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * A certificate authority. A certificate only gets its holder through the TLS handshake; whether a
 * device may connect is the store's decision, so certificates are long-lived and never listed as
 * revoked.
 */
public final class Authority {
  private static final X500Name NAME = new X500Name("CN=Fleetbridge CA");
  private static final Duration LIFETIME = Duration.ofDays(20 * 365);
  private static final Duration CLOCK_SKEW = Duration.ofDays(2);
  private static final int SERIAL_BYTES = 16;

  private final PrivateKey key;
  private final X509Certificate certificate;

  /** keys/authority.json. */
  public record Stored(String privateKey, String certificate) {}

  private Authority(PrivateKey key, X509Certificate certificate) {
    this.key = key;
    this.certificate = certificate;
  }

  /** The authority that devices pin, made on first use. */
  public static Authority of(Home home) throws IOException, GeneralSecurityException {
    Path file = home.keys().resolve("authority.json");
    if (Files.notExists(file)) {
      Authority made = create();
      StoredJson.write(
          file,
          new Stored(Keys.store(made.key.getEncoded()), Keys.store(made.certificate.getEncoded())));
    }
    Stored stored = StoredJson.read(file, Stored.class);
    return new Authority(
        Keys.privateKey(stored.privateKey()), Keys.certificate(stored.certificate()));
  }

  /** An authority that exists only in memory. */
  public static Authority create() throws IOException, GeneralSecurityException {
    KeyPair keys = Keys.generate();
    var request =
        draft(NAME, keys.getPublic())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    return new Authority(keys.getPrivate(), sign(request, keys.getPrivate()));
  }

  public String pin() {
    return Keys.pin(certificate.getPublicKey());
  }

  /** Good only as a TLS client, so a device cannot pose as its gateway. */
  public X509Certificate certifyDevice(PublicKey deviceKey)
      throws IOException, GeneralSecurityException {
    return certify("device", deviceKey, KeyPurposeId.id_kp_clientAuth);
  }

  /** For the device port, under a key that lasts as long as this process. */
  public SSLContext serverTls() throws IOException, GeneralSecurityException {
    return tls(KeyPurposeId.id_kp_serverAuth);
  }

  /** For cluster members, which both dial and accept. */
  public SSLContext peerTls() throws IOException, GeneralSecurityException {
    return tls(KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth);
  }

  private SSLContext tls(KeyPurposeId... purposes) throws IOException, GeneralSecurityException {
    KeyPair keys = Keys.generate();
    List<X509Certificate> chain =
        List.of(certify("gateway", keys.getPublic(), purposes), certificate);
    return Tls.context(Tls.presenting(keys.getPrivate(), chain), Tls.trusting(certificate));
  }

  private X509Certificate certify(String role, PublicKey subject, KeyPurposeId... purposes)
      throws IOException, GeneralSecurityException {
    var request =
        draft(new X500Name("CN=Fleetbridge " + role), subject)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
    return sign(request, key);
  }

  private static X509v3CertificateBuilder draft(X500Name subject, PublicKey subjectKey) {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
        NAME,
        new BigInteger(Secrets.hex(SERIAL_BYTES), 16),
        Date.from(now.minus(CLOCK_SKEW)),
        Date.from(now.plus(LIFETIME)),
        subject,
        subjectKey);
  }

  private static X509Certificate sign(X509v3CertificateBuilder request, PrivateKey signer)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(
              request.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer)));
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException(e);
    }
  }
}
