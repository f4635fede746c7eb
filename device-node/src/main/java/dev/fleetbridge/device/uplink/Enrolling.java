package dev.fleetbridge.device.uplink;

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
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Trades an invite for an identity. The secret is sent only to a gateway that matches the pin. */
public final class Enrolling {
  private Enrolling() {}

  public static Identity enrol(Invite invite, @Nullable URI proxy, Home home)
      throws IOException, GeneralSecurityException {
    return enrol(invite, Keys.generate(), proxy, home);
  }

  public static Identity enrol(Invite invite, KeyPair keys, @Nullable URI proxy, Home home)
      throws IOException, GeneralSecurityException {
    var trust = new Dial.Trust(Tls.context(null, new PinnedTrust(invite.caPin())), invite.caPin());
    String address = invite.host() + ":" + invite.port();
    var request =
        Enrol.newBuilder()
            .setSecret(ByteString.fromHex(invite.secret()))
            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()));
    Frame answer = ask(address, proxy, trust, Frame.newBuilder().setEnrol(request).build());
    if (!answer.hasEnrolled()) {
      throw new Refusal(Frames.problemOf(answer.getGoodbye()));
    }
    var identity =
        Identity.certified(
            answer.getEnrolled().getName(),
            List.of(address),
            Keys.store(keys.getPrivate().getEncoded()),
            answer.getEnrolled().getCertified());
    identity.save(home);
    return identity;
  }

  private static Frame ask(String address, @Nullable URI proxy, Dial.Trust trust, Frame request) {
    try {
      Dial dial = Dial.open(address, proxy, trust, request);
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
  private record PinnedTrust(String pin) implements X509TrustManager {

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
