package dev.fleetbridge.gateway.enrollment;

import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Certified;
import dev.fleetbridge.protocol.link.Enrol;
import dev.fleetbridge.protocol.link.Enrolled;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.InstantSource;
import java.util.HexFormat;

/** Answers a device that presents an invite's secret and its new public key. */
public record Enrollment(
    Certificates certificates,
    Devices devices,
    Directory directory,
    AuditLog audit,
    InstantSource clock) {

  public Frame answer(Enrol request, String peer) throws IOException {
    try {
      PublicKey key = Keys.publicKey(request.getPublicKey().toByteArray());
      Certified certified = certificates.issue(key);
      String secret = HexFormat.of().formatHex(request.getSecret().toByteArray());
      String name = devices.enrol(secret, Keys.pin(key), clock.instant());
      directory.confirmed();
      audit.note(
          AuditRecord.event("device_enrolled", name, "from " + peer + ", key " + Keys.pin(key)));
      return Frame.newBuilder()
          .setEnrolled(Enrolled.newBuilder().setName(name).setCertified(certified))
          .build();
    } catch (GeneralSecurityException e) {
      return refuse(
          new Problem(
              ErrorCode.INVALID_ARGUMENT,
              "The key is not an EC public key.",
              "Enrol with `fleetbridge join`."),
          peer);
    } catch (Refusal refusal) {
      return refuse(refusal.problem(), peer);
    }
  }

  private Frame refuse(Problem problem, String peer) {
    audit.noteStranger(
        AuditRecord.event("enrolment_refused", null, "from " + peer + ": " + problem.message()));
    return Frames.goodbye(problem, true);
  }
}
