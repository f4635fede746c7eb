package dev.fleetbridge.device.uplink;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Directions;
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
import java.net.URI;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a device connected to a gateway. The workers neither know nor care when it is not. */
public final class Uplink {
  private static final Logger LOG = LoggerFactory.getLogger(Uplink.class);

  /** A link that dies sooner than this does not earn a quick redial. */
  private static final Duration STABLE = Duration.ofSeconds(1);

  private final LocalDevice device;
  private final @Nullable URI proxy;
  private final AuditLog audit;
  private final Home home;
  private final Backoff backoff = new Backoff(new Random());
  private final Set<String> complaints = new HashSet<>();
  private Identity identity;
  private @Nullable Goodbye goodbye;

  public Uplink(
      Identity identity, LocalDevice device, @Nullable URI proxy, AuditLog audit, Home home) {
    this.identity = identity;
    this.device = device;
    this.proxy = proxy;
    this.audit = audit;
    this.home = home;
  }

  /** Dials and serves until a gateway turns this device away for good, and returns why. */
  public Problem run() throws InterruptedException, GeneralSecurityException {
    int failures = 0;
    // The gateway that was just lost is tried last, since it has most likely gone.
    for (int turn = 0; ; turn++) {
      turn %= identity.gateways().size();
      boolean served = tryGateway(identity.gateways().get(turn));
      Goodbye said = goodbye;
      goodbye = null;
      if (said != null && said.getPermanent()) {
        return Frames.problemOf(said);
      }
      if (said != null) {
        complain(Frames.problemOf(said).render());
      }
      if (served) {
        backoff.reset();
      }
      failures = served ? 1 : failures + 1;
      if (failures >= identity.gateways().size()) {
        failures = 0;
        Thread.sleep(backoff.next());
      }
    }
  }

  /** True if it gave a link that lasted. */
  private boolean tryGateway(String gateway) throws GeneralSecurityException {
    try {
      Dial dial =
          Dial.open(
              gateway,
              proxy,
              identity.trust(),
              Frame.newBuilder().setHello(device.hello()).build());
      if (dial.answer().hasWelcome()) {
        long since = System.nanoTime();
        serve(gateway, new SocketLink(dial.wire(), SocketLink.SILENCE_LIMIT));
        return System.nanoTime() - since > STABLE.toNanos();
      }
      dial.wire().close();
      goodbye = dial.answer().getGoodbye();
    } catch (IOException e) {
      complain(
          e.getCause() instanceof CertificateException
              ? "The server at %s is not this device's gateway, or the authority that this device trusts was retired while it was away. If so, enrol it again."
                  .formatted(gateway)
              : "Cannot reach the gateway at %s (%s). Trying again."
                  .formatted(gateway, e.getMessage()));
    }
    return false;
  }

  private void serve(String gateway, SocketLink link) {
    device.replyOn(link);
    complaints.clear();
    markConnected(true);
    LOG.info("Connected to {} as {}.", gateway, identity.name());
    audit.note(AuditRecord.event("connected", identity.name(), gateway));
    String reason = link.run(this::receive, Pools.daemons("uplink-writer"));
    markConnected(false);
    LOG.info("Disconnected: {}.", reason);
    audit.note(AuditRecord.event("disconnected", identity.name(), reason));
  }

  private void receive(Frame frame) {
    switch (frame.getKindCase()) {
      case GOODBYE -> goodbye = frame.getGoodbye();
      case DIRECTIONS -> follow(frame.getDirections());
      default -> device.receive(frame);
    }
  }

  private void follow(Directions directions) {
    Identity next = identity.following(directions);
    if (next.equals(identity)) {
      return;
    }
    try {
      // Nothing unusable may replace an identity that works.
      next.trust();
      identity = next;
      next.save(home);
      if (directions.hasRenewal()) {
        audit.note(AuditRecord.event("certificate_renewed", identity.name(), null));
      }
    } catch (IOException | GeneralSecurityException e) {
      complain("Cannot save what the gateway sent: " + e);
    }
  }

  /** For `fleetbridge status`, which is no reason to stop serving if the disk is full. */
  private void markConnected(boolean connected) {
    try {
      if (connected) {
        Files.write(home.linkMarker(), new byte[0]);
      } else {
        Files.deleteIfExists(home.linkMarker());
      }
    } catch (IOException e) {
      complain("Cannot update " + home.linkMarker() + ": " + e);
    }
  }

  private void complain(String complaint) {
    if (complaints.add(complaint)) {
      LOG.warn("{}", complaint);
    }
  }
}
