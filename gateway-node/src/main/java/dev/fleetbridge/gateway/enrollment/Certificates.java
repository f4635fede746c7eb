package dev.fleetbridge.gateway.enrollment;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Certified;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/** Issues and renews devices' certificates. Whether a key may connect is the store's decision. */
public record Certificates(Authorities authorities, Duration lifetime, InstantSource clock) {
  /** How long after its certificate ran out a machine that was asleep or away can still renew. */
  static final Duration LATE_RENEWAL = Duration.ofDays(365);

  Certified issue(PublicKey key) throws IOException, GeneralSecurityException {
    Authority authority = authorities.current();
    return Certified.newBuilder()
        .setCertificate(ByteString.copyFrom(authority.certifyDevice(key, lifetime).getEncoded()))
        .setAuthority(ByteString.copyFrom(authority.certificate().getEncoded()))
        .build();
  }

  /** What one link knows of its device's certificate. */
  public Holder holderOf(X509Certificate presented) {
    if (clock.instant().isAfter(presented.getNotAfter().toInstant().plus(LATE_RENEWAL))) {
      throw new Refusal(
          ErrorCode.DEVICE_REVOKED,
          "This device's certificate ran out more than a year ago.",
          "Revoke it on the gateway, then enrol it again with a new invite.");
    }
    return new Holder(presented);
  }

  /** A connected device. It is used by one thread. */
  public final class Holder {
    private X509Certificate held;

    private Holder(X509Certificate held) {
      this.held = held;
    }

    /** A new certificate, once a third of the lifetime has gone or the authority has changed. */
    public Optional<Certified> renewIfDue() {
      boolean fresh =
          clock
              .instant()
              .isBefore(
                  held.getNotAfter().toInstant().minus(lifetime.multipliedBy(2).dividedBy(3)));
      if (fresh && authorities.current().isNamedBy(held)) {
        return Optional.empty();
      }
      try {
        Certified renewed = issue(held.getPublicKey());
        held = Keys.certificate(Keys.store(renewed.getCertificate().toByteArray()));
        return Optional.of(renewed);
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException("Cannot sign a certificate", e);
      }
    }
  }
}
