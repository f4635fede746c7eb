package dev.fleetbridge.gateway.links;

import dev.fleetbridge.gateway.enrollment.Certificates;
import dev.fleetbridge.gateway.sharding.Connection;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Directions;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.SocketLink;
import dev.fleetbridge.runtime.link.Wire;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The links that end on this gateway. Each is closed as soon as its key is revoked. */
public final class DeviceLinks {
  private static final Logger LOG = LoggerFactory.getLogger(DeviceLinks.class);
  private static final Problem REVOKED =
      new Problem(
          ErrorCode.DEVICE_REVOKED,
          "The gateway's owner has revoked this device.",
          "To return, ask for a new invite and run `fleetbridge join` with it.");

  private final Directory directory;
  private final Devices devices;
  private final DeviceRouter router;
  private final Certificates certificates;
  private final AuditLog audit;
  private final Map<Connection, Device> live = new ConcurrentHashMap<>();
  private volatile boolean closing;

  public DeviceLinks(
      Directory directory,
      Devices devices,
      DeviceRouter router,
      Certificates certificates,
      AuditLog audit) {
    this.certificates = certificates;
    this.directory = directory;
    this.devices = devices;
    this.router = router;
    this.audit = audit;
  }

  /** Admits the holder of a key, and relays its frames until the link ends. */
  void serve(X509Certificate presented, Hello hello, Wire wire, String peer) throws IOException {
    Device device;
    Certificates.Holder holder;
    try {
      holder = certificates.holderOf(presented);
      device = admit(Keys.pin(presented.getPublicKey()), hello);
    } catch (Refusal refusal) {
      audit.noteStranger(
          AuditRecord.event(
              "device_refused", null, "from " + peer + ": " + refusal.problem().message()));
      wire.write(
          Frames.goodbye(
              refusal.problem(), refusal.problem().code() != ErrorCode.STORE_UNAVAILABLE));
      return;
    }
    String name = device.name();
    var link = new SocketLink(wire, SocketLink.SILENCE_LIMIT);
    var connection = new Connection(link, hello.getBootId());
    live.put(connection, device);
    try {
      // It may have been revoked since it was admitted, and before it was listed as live.
      closeIfRevoked(connection, device, directory.current());
      router.attach(name, connection);
      note("device_connected", name, "from " + peer);
      String reason =
          link.run(
              frame -> {
                if (frame.hasHealth()) {
                  direct(link, holder);
                }
                router.received(name, connection, frame);
              },
              Thread.ofVirtual().factory());
      note("device_disconnected", name, reason);
    } finally {
      live.remove(connection);
      router.detach(name, connection);
    }
    recordSeen(device);
  }

  private static void direct(Link link, Certificates.Holder holder) {
    holder
        .renewIfDue()
        .ifPresent(
            renewal ->
                link.send(
                    Frame.newBuilder()
                        .setDirections(Directions.newBuilder().setRenewal(renewal))
                        .build()));
  }

  private Device admit(String keyPin, Hello hello) {
    if (hello.getProtocolVersion() != Link.PROTOCOL_VERSION) {
      throw new Refusal(
          ErrorCode.VERSION_MISMATCH,
          "The device speaks link version %d and the gateway %d."
              .formatted(hello.getProtocolVersion(), Link.PROTOCOL_VERSION),
          "Upgrade Fleetbridge on the "
              + (hello.getProtocolVersion() < Link.PROTOCOL_VERSION ? "device." : "gateway."));
    }
    Device device =
        directory.confirmed().deviceWithKey(keyPin).orElseThrow(() -> new Refusal(REVOKED));
    if (!device.offer().equals(hello.getOffer())) {
      devices.recordOffer(device, hello.getOffer());
      directory.confirmed();
    }
    return device;
  }

  public void closeRevoked(Fleet fleet) {
    live.forEach((connection, device) -> closeIfRevoked(connection, device, fleet));
  }

  private void closeIfRevoked(Connection connection, Device device, Fleet fleet) {
    if (fleet.deviceWithKey(device.keyPin()).isEmpty() && live.remove(connection) != null) {
      connection.turnAway(REVOKED, true);
      router.revoked(device.name());
    }
  }

  void closeAll() {
    closing = true;
    live.keySet().forEach(connection -> connection.link().close("the gateway is stopping"));
  }

  private void recordSeen(Device device) {
    try {
      if (!closing) {
        devices.recordSeen(device, Instant.now());
      }
    } catch (Refusal storeDown) {
      LOG.warn("{}", storeDown.problem().message());
    }
  }

  private void note(String event, String device, String detail) {
    LOG.info("{} {}: {}", device, event.substring("device_".length()), detail);
    audit.note(AuditRecord.event(event, device, detail));
  }
}
