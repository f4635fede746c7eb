package dev.fleetbridge.gateway.http;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Loads the owner's HTTPS certificate. */
public final class PemFiles {
  private PemFiles() {}

  private record Loaded(SSLContext tls, X509Certificate own) {}

  static SSLContext serverTls(GatewayConfig.Certificate files) {
    return load(files).tls();
  }

  /** The server's own certificate, once both files have proved usable. */
  public static X509Certificate checked(GatewayConfig.Certificate files) {
    return load(files).own();
  }

  private static Loaded load(GatewayConfig.Certificate files) {
    try (InputStream in = Files.newInputStream(Path.of(files.certificate()))) {
      List<X509Certificate> chain =
          CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
              .map(X509Certificate.class::cast)
              .toList();
      PrivateKey key = privateKey(Path.of(files.privateKey()));
      if (chain.isEmpty() || !isPair(key, chain.getFirst().getPublicKey())) {
        throw new IOException(
            files.certificate() + " does not start with the certificate of " + files.privateKey());
      }
      return new Loaded(Tls.context(Tls.presenting(key, chain), null), chain.getFirst());
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "The files under serve.tls cannot be used: " + e,
          "Give a PEM certificate chain and its unencrypted PEM private key.");
    }
  }

  /** With another key, the gateway would start and then fail every handshake. */
  private static boolean isPair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    if (key instanceof RSAKey own) {
      return certified instanceof RSAKey other && own.getModulus().equals(other.getModulus());
    }
    var proof =
        Signature.getInstance(key instanceof ECKey ? "SHA256withECDSA" : key.getAlgorithm());
    proof.initSign(key);
    byte[] signed = proof.sign();
    proof.initVerify(certified);
    return proof.verify(signed);
  }

  private static PrivateKey privateKey(Path file) throws IOException {
    var converter =
        new JcaPEMKeyConverter()
            .setAlgorithmMapping(org.bouncycastle.asn1.x9.X9ObjectIdentifiers.id_ecPublicKey, "EC");
    try (var pem = new PEMParser(Files.newBufferedReader(file))) {
      for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
        if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
            instanceof PrivateKeyInfo key) {
          return converter.getPrivateKey(key);
        }
      }
    }
    throw new IOException(file + " holds no unencrypted private key");
  }
}
