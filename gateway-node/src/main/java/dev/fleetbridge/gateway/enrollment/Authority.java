package dev.fleetbridge.gateway.enrollment;

import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.math.BigInteger;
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
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * One certificate authority. No Bouncy Castle type is widened or caught here: the JVM would load it
 * to verify this class, and check the signatures of its jar, at every start.
 */
public record Authority(PrivateKey key, X509Certificate certificate) {
  /** Certificates start this long before they are made, for peers whose clock is behind. */
  static final Duration CLOCK_SKEW = Duration.ofDays(2);

  private static final Duration LIFETIME = Duration.ofDays(20 * 365);
  private static final int SERIAL_BYTES = 16;
  private static final int NAME_DIGITS = 16;

  /** A key that lasts as long as this process, and the chain that vouches for it. */
  record Credential(PrivateKey key, List<X509Certificate> chain) {}

  public static Authority create() throws IOException, GeneralSecurityException {
    KeyPair keys = Keys.generate();
    var name =
        new X500Principal(
            "CN=Fleetbridge CA " + Keys.pin(keys.getPublic()).substring(0, NAME_DIGITS));
    var request =
        draft(name, name, keys.getPublic(), LIFETIME)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0).getEncoded())
            .addExtension(
                Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign).getEncoded());
    return new Authority(keys.getPrivate(), sign(request, keys.getPrivate()));
  }

  public String pin() {
    return Keys.pin(certificate.getPublicKey());
  }

  /** Good only as a TLS client, so a device cannot pose as its gateway. */
  X509Certificate certifyDevice(PublicKey deviceKey, Duration lifetime)
      throws IOException, GeneralSecurityException {
    return certify("device", deviceKey, lifetime, KeyPurposeId.id_kp_clientAuth);
  }

  Credential serverCredential() throws IOException, GeneralSecurityException {
    return credential(KeyPurposeId.id_kp_serverAuth);
  }

  /** For cluster members, which both dial and accept. */
  public SSLContext peerTls() throws IOException, GeneralSecurityException {
    Credential own = credential(KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth);
    return Tls.context(Tls.presenting(own.key(), own.chain()), Tls.trusting(certificate));
  }

  /** Whether the certificate bears this authority's name. Only its signature proves that. */
  boolean isNamedBy(X509Certificate issued) {
    return issued.getIssuerX500Principal().equals(certificate.getSubjectX500Principal());
  }

  private Credential credential(KeyPurposeId... purposes)
      throws IOException, GeneralSecurityException {
    KeyPair keys = Keys.generate();
    return new Credential(
        keys.getPrivate(),
        List.of(certify("gateway", keys.getPublic(), LIFETIME, purposes), certificate));
  }

  private X509Certificate certify(
      String role, PublicKey subject, Duration lifetime, KeyPurposeId... purposes)
      throws IOException, GeneralSecurityException {
    var request =
        draft(
                certificate.getSubjectX500Principal(),
                new X500Principal("CN=Fleetbridge " + role),
                subject,
                lifetime)
            .addExtension(
                Extension.basicConstraints, true, new BasicConstraints(false).getEncoded())
            .addExtension(
                Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature).getEncoded())
            .addExtension(
                Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes).getEncoded());
    return sign(request, key);
  }

  private static JcaX509v3CertificateBuilder draft(
      X500Principal issuer, X500Principal subject, PublicKey subjectKey, Duration lifetime) {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
        issuer,
        new BigInteger(Secrets.hex(SERIAL_BYTES), 16),
        Date.from(now.minus(CLOCK_SKEW)),
        Date.from(now.plus(lifetime)),
        subject,
        subjectKey);
  }

  private static X509Certificate sign(X509v3CertificateBuilder request, PrivateKey signer)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(
              request.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer)));
    } catch (Exception e) {
      throw new GeneralSecurityException(e);
    }
  }

  @Override
  public String toString() {
    return "authority " + pin();
  }
}
