package dev.fleetbridge.runtime.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** TLS 1.3 contexts that trust one certificate and never the system's store. */
public final class Tls {
  private static final String PROTOCOL = "TLSv1.3";

  private Tls() {}

  public static SSLContext context(KeyManager @Nullable [] keys, @Nullable TrustManager trust)
      throws GeneralSecurityException {
    var context = SSLContext.getInstance(PROTOCOL);
    context.init(keys, trust == null ? new TrustManager[0] : new TrustManager[] {trust}, null);
    return context;
  }

  public static KeyManager[] presenting(PrivateKey key, List<X509Certificate> chain)
      throws GeneralSecurityException {
    KeyStore store = emptyStore();
    store.setKeyEntry("self", key, new char[0], chain.toArray(X509Certificate[]::new));
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }

  /** It also checks a certificate's purpose, so a device's cannot pose as the gateway's. */
  public static X509TrustManager trusting(X509Certificate authority)
      throws GeneralSecurityException {
    KeyStore store = emptyStore();
    store.setCertificateEntry("authority", authority);
    var factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  /** The ALPN name by which a device says which authority it trusts. */
  public static String protocolTrusting(String pin) {
    return "fleetbridge/" + pin;
  }

  /** Layers TLS over a connected socket. The handshake has not started yet. */
  public static SSLSocket over(SSLContext context, Socket plain, boolean asClient)
      throws IOException {
    var secured =
        (SSLSocket) context.getSocketFactory().createSocket(plain, null, plain.getPort(), true);
    secured.setUseClientMode(asClient);
    secured.setEnabledProtocols(new String[] {PROTOCOL});
    return secured;
  }

  /** The server's side of {@link #over}, on a socket whose first bytes have been read. */
  public static SSLSocket accepting(SSLContext context, Socket plain, byte[] alreadyRead)
      throws IOException {
    var secured =
        (SSLSocket)
            context
                .getSocketFactory()
                .createSocket(plain, new ByteArrayInputStream(alreadyRead), true);
    secured.setEnabledProtocols(new String[] {PROTOCOL});
    return secured;
  }

  /** JKS, since the store never leaves memory and PKCS #12 would stretch a password for nothing. */
  private static KeyStore emptyStore() throws GeneralSecurityException {
    var store = KeyStore.getInstance("JKS");
    try {
      store.load(null, null);
    } catch (IOException e) {
      throw new GeneralSecurityException(e);
    }
    return store;
  }
}
