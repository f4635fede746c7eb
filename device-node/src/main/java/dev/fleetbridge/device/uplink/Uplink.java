package dev.fleetbridge.device.uplink;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Goodbye;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.LocalDevice;
import dev.fleetbridge.runtime.link.SocketLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Random;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a device connected to its gateway. The workers neither know nor care when it is not. */
public final class Uplink {
  private static final Logger LOG = LoggerFactory.getLogger(Uplink.class);

  /** A link that dies sooner than this does not earn a quick redial. */
  private static final Duration STABLE = Duration.ofSeconds(1);

  private final Identity identity;
  private final SSLContext tls;
  private final LocalDevice device;
  private final AuditLog audit;
  private final Path linkMarker;
  private final Backoff backoff = new Backoff(new Random());
  private @Nullable Goodbye goodbye;
  private String lastComplaint = "";

  public Uplink(Identity identity, LocalDevice device, AuditLog audit, Home home)
      throws GeneralSecurityException {
    this.linkMarker = home.linkMarker();
    this.identity = identity;
    this.tls = identity.tls();
    this.device = device;
    this.audit = audit;
  }

  /** Dials and serves until the gateway turns this device away for good, and returns why. */
  public Problem run() throws InterruptedException {
    while (true) {
      markConnected(false);
      try {
        connectOnce();
      } catch (IOException e) {
        complain(
            "Cannot reach the gateway at %s (%s). Trying again."
                .formatted(identity.gateway(), e.getMessage()));
      }
      Goodbye said = goodbye;
      goodbye = null;
      if (said != null && said.getPermanent()) {
        return Frames.problemOf(said);
      }
      if (said != null) {
        complain(Frames.problemOf(said).render());
      }
      Thread.sleep(backoff.next());
    }
  }

  private void connectOnce() throws IOException {
    Frame hello = Frame.newBuilder().setHello(device.hello()).build();
    Dial dial = Dial.open(identity.host(), identity.port(), tls, hello);
    if (!dial.answer().hasWelcome()) {
      dial.wire().close();
      goodbye = dial.answer().getGoodbye();
      return;
    }
    var link = new SocketLink(dial.wire(), SocketLink.SILENCE_LIMIT);
    device.replyOn(link);
    lastComplaint = "";
    markConnected(true);
    LOG.info("Connected to {} as {}.", identity.gateway(), identity.name());
    audit.note(AuditRecord.event("connected", identity.name(), identity.gateway()));
    long since = System.nanoTime();
    String reason = link.run(this::receive, Pools.daemons("uplink-writer"));
    markConnected(false);
    LOG.info("Disconnected: {}.", reason);
    audit.note(AuditRecord.event("disconnected", identity.name(), reason));
    if (System.nanoTime() - since > STABLE.toNanos()) {
      backoff.reset();
    }
  }

  private void receive(Frame frame) {
    if (frame.hasGoodbye()) {
      goodbye = frame.getGoodbye();
    } else {
      device.receive(frame);
    }
  }

  /** For `fleetbridge status`, which is no reason to stop serving if the disk is full. */
  private void markConnected(boolean connected) {
    try {
      if (connected) {
        Files.write(linkMarker, new byte[0]);
      } else {
        Files.deleteIfExists(linkMarker);
      }
    } catch (IOException e) {
      LOG.warn("Cannot update {}: {}", linkMarker, e.toString());
    }
  }

  private void complain(String complaint) {
    if (!complaint.equals(lastComplaint)) {
      lastComplaint = complaint;
      LOG.warn("{}", complaint);
    }
  }
}
