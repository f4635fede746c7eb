package dev.fleetbridge.gateway.links;

import dev.fleetbridge.gateway.enrollment.DeviceTls;
import dev.fleetbridge.gateway.enrollment.Enrollment;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.Future;
import javax.net.ssl.SSLSocket;

/** Where devices dial in. One without a certificate can only download the program, and enrol. */
public final class DevicePort {
  private static final int MAX_CONNECTIONS = 10_000;
  private static final Duration GREETING_LIMIT = Duration.ofSeconds(10);

  private final DeviceTls tls;
  private final Enrollment enrollment;
  private final DeviceLinks links;
  private final Downloads downloads;
  private final AuditLog audit;

  /** Serves until the socket is closed. */
  public static void serve(
      ServerSocket server,
      DeviceTls tls,
      Enrollment enrollment,
      DeviceLinks links,
      Downloads downloads,
      AuditLog audit) {
    var port = new DevicePort(tls, enrollment, links, downloads, audit);
    Acceptor.serve(server, "device-port", MAX_CONNECTIONS, port::greet);
  }

  private DevicePort(
      DeviceTls tls,
      Enrollment enrollment,
      DeviceLinks links,
      Downloads downloads,
      AuditLog audit) {
    this.downloads = downloads;
    this.tls = tls;
    this.enrollment = enrollment;
    this.links = links;
    this.audit = audit;
  }

  private void greet(Socket plain) {
    String peer = plain.getInetAddress().getHostAddress();
    Future<?> deadline = Wire.closeAfter(plain, GREETING_LIMIT);
    try {
      plain.setTcpNoDelay(true);
      byte[] start = plain.getInputStream().readNBytes(1);
      if (start.length == 0) {
        // That is how `doctor` and load balancers ask whether the port is open.
        deadline.cancel(false);
        return;
      }
      if (start[0] == Downloads.FIRST_BYTE) {
        downloads.serve(plain, deadline);
        return;
      }
      SSLSocket secured = tls.accept(plain, start);
      Wire wire = Wire.over(plain, secured);

      Frame first = wire.read();
      deadline.cancel(false);
      if (first.hasEnrol()) {
        wire.write(enrollment.answer(first.getEnrol(), peer));
        return;
      }
      var presented = (X509Certificate) secured.getSession().getPeerCertificates()[0];
      if (first.hasProbe()) {
        wire.write(links.probe(presented, first.getProbe()));
      } else {
        links.serve(presented, first.getHello(), wire, peer);
      }
    } catch (IOException e) {
      deadline.cancel(false);
      audit.noteStranger(
          AuditRecord.event("device_refused", null, "from " + peer + ": " + e.getMessage()));
    }
  }
}
