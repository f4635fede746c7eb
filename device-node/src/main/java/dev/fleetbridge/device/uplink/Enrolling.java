package dev.fleetbridge.device.uplink;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Enrol;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Trades an invite for an identity. The secret is sent only to a gateway that matches the pin. */
public final class Enrolling {
  private Enrolling() {}

  public static Identity enrol(Invite invite, Home home)
      throws IOException, GeneralSecurityException {
    KeyPair keys = Keys.generate();
    var trust = new PinnedTrust(invite.caPin());
    var request =
        Enrol.newBuilder()
            .setSecret(ByteString.fromHex(invite.secret()))
            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()));
    Frame answer = ask(invite, trust, Frame.newBuilder().setEnrol(request).build());
    if (!answer.hasEnrolled()) {
      throw new Refusal(Frames.problemOf(answer.getGoodbye()));
    }
    var identity =
        new Identity(
            answer.getEnrolled().getName(),
            invite.host(),
            invite.port(),
            Keys.store(keys.getPrivate().getEncoded()),
            Keys.store(answer.getEnrolled().getCertificate().toByteArray()),
            Keys.store(requireNonNull(trust.authority).getEncoded()));
    identity.save(home);
    return identity;
  }

  private static Frame ask(Invite invite, PinnedTrust trust, Frame request)
      throws GeneralSecurityException {
    String address = invite.host() + ":" + invite.port();
    try {
      Dial dial = Dial.open(invite.host(), invite.port(), Tls.context(null, trust), request);
      dial.wire().close();
      return dial.answer();
    } catch (IOException e) {
      throw e.getCause() instanceof CertificateException
          ? new Refusal(
              ErrorCode.PIN_MISMATCH,
              "The server at %s is not the gateway that made this invite (%s). The secret was not sent."
                  .formatted(address, e.getCause().getMessage()),
              "Check the gateway's --device-host and this machine's clock, and that nothing between them ends TLS.")
          : new Refusal(
              ErrorCode.GATEWAY_UNREACHABLE,
              "Cannot reach the gateway at %s: %s.".formatted(address, e.getMessage()),
              "Check that it is up, that its --device-host is an address this machine can dial, and that the port is open.");
    }
  }

  /** Trusts a chain that ends in the pinned key. */
  private static final class PinnedTrust implements X509TrustManager {
    private final String pin;
    private volatile @Nullable X509Certificate authority;

    PinnedTrust(String pin) {
      this.pin = pin;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String keyExchange)
        throws CertificateException {
      X509Certificate root = chain[chain.length - 1];
      if (chain.length != 2 || !Keys.pin(root.getPublicKey()).equals(pin)) {
        throw new CertificateException("its key does not match the pin");
      }
      try {
        Tls.trusting(root).checkServerTrusted(new X509Certificate[] {chain[0]}, keyExchange);
      } catch (GeneralSecurityException e) {
        throw new CertificateException("its certificate is not valid: " + e.getMessage(), e);
      }
      authority = root;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String keyExchange)
        throws CertificateException {
      throw new CertificateException("a device accepts no connections");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
