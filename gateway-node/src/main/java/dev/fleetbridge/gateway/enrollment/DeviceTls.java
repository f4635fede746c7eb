package dev.fleetbridge.gateway.enrollment;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's side of a device's handshake. A device names the authority that it trusts, in ALPN,
 * and is shown a certificate from that one. That is what lets two authorities overlap.
 */
public final class DeviceTls {
  private final Authorities authorities;
  private final Map<String, Authority.Credential> credentials = new ConcurrentHashMap<>();
  private final SSLContext context;

  public DeviceTls(Authorities authorities) throws GeneralSecurityException {
    this.authorities = authorities;
    context = Tls.context(new KeyManager[] {new ByAuthority()}, new SignedByUs());
  }

  /** Runs the handshake. A peer with no certificate gets through, since it may want to enrol. */
  public SSLSocket accept(Socket plain, byte[] alreadyRead) throws IOException {
    SSLSocket secured = Tls.accepting(context, plain, alreadyRead);
    secured.setWantClientAuth(true);
    secured.setHandshakeApplicationProtocolSelector(
        (_, offered) ->
            authorities.trusted().stream()
                .map(DeviceTls::protocolOf)
                .filter(offered::contains)
                .findFirst()
                .orElse(""));
    secured.startHandshake();
    return secured;
  }

  private static String protocolOf(Authority authority) {
    return Tls.protocolTrusting(authority.pin());
  }

  private final class ByAuthority extends X509ExtendedKeyManager {
    @Override
    public @Nullable String chooseServerAlias(
        String keyType, Principal @Nullable [] issuers, Socket socket) {
      if (!keyType.equals("EC")) {
        return null;
      }
      String asked = ((SSLSocket) socket).getHandshakeApplicationProtocol();
      Authority chosen =
          authorities.trusted().stream()
              .filter(authority -> protocolOf(authority).equals(asked))
              .findFirst()
              .orElseGet(authorities::current);
      credentials.computeIfAbsent(
          chosen.pin(),
          _ -> {
            try {
              return chosen.serverCredential();
            } catch (IOException | GeneralSecurityException e) {
              throw new IllegalStateException("Cannot make a server key", e);
            }
          });
      return chosen.pin();
    }

    @Override
    public X509Certificate[] getCertificateChain(String pin) {
      return requireNonNull(credentials.get(pin)).chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String pin) {
      return requireNonNull(credentials.get(pin)).key();
    }

    @Override
    public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
      return credentials.keySet().toArray(String[]::new);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal @Nullable [] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(
        String[] keyTypes, Principal @Nullable [] issuers, Socket socket) {
      return null;
    }
  }

  /** Checks the signature. Dates are judged after the handshake, where a refusal can say why. */
  private final class SignedByUs implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String keyExchange)
        throws CertificateException {
      Authority issuer =
          authorities.trusted().stream()
              .filter(authority -> authority.isNamedBy(chain[0]))
              .findFirst()
              .orElseThrow(
                  () -> new CertificateException("its certificate is not from this fleet"));
      try {
        chain[0].verify(issuer.certificate().getPublicKey());
      } catch (GeneralSecurityException e) {
        throw new CertificateException("its certificate is forged", e);
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String keyExchange)
        throws CertificateException {
      throw new CertificateException("a gateway dials no device");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
