package dev.fleetbridge.gateway.links;

import dev.fleetbridge.gateway.enrollment.Certificates;
import dev.fleetbridge.gateway.sharding.Connection;
import dev.fleetbridge.gateway.sharding.Connections;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.threads.HandOver;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Directions;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.protocol.link.Welcome;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.SocketLink;
import dev.fleetbridge.runtime.link.Wire;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.List;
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
  private final Sightings sightings;
  private final Connections connections;
  private final Certificates certificates;
  private final AuditLog audit;
  private final Map<Connection, Device> live = new ConcurrentHashMap<>();
  private volatile boolean moving;

  public DeviceLinks(
      Directory directory,
      Devices devices,
      Sightings sightings,
      Connections connections,
      Certificates certificates,
      AuditLog audit) {
    this.certificates = certificates;
    this.directory = directory;
    this.devices = devices;
    this.sightings = sightings;
    this.connections = connections;
    this.audit = audit;
  }

  /** Admits the holder of a key, and relays its frames until the link ends. */
  void serve(X509Certificate presented, Hello hello, Wire wire, String peer) throws IOException {
    Device device;
    Certificates.Holder holder;
    OfferRecord offer;
    try {
      holder = certificates.holderOf(presented);
      device = admit(Keys.pin(presented.getPublicKey()), hello);
      offer = new OfferRecord(directory, devices, device, hello);
      // While another link serves the device, this may be a copy that is about to be refused.
      if (!connections.reaches(device.name())) {
        offer.write();
      }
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
    Connection connection = connections.attach(name, link, hello.getBootId());
    live.put(connection, device);
    try {
      // It may have been revoked since it was admitted, and before it was listed as live.
      closeIfRevoked(connection, device, directory.lastKnown());
      if (moving) {
        connections.move(connection);
      }
      note("device_connected", name, "from " + peer);
      var directions = new Directing(link, holder, directory);
      String reason =
          link.run(
              frame -> {
                if (frame.hasHealth()) {
                  directions.update();
                } else if (frame.hasOffer()) {
                  offer.heard(frame.getOffer());
                }
                if ((frame.hasHealth() || frame.hasOffer()) && connection.isServing()) {
                  offer.tryToWrite();
                }
                HandOver.run(() -> connections.received(connection, frame));
              },
              Acceptor.threadsLikeThisOne());
      note("device_disconnected", name, reason);
    } finally {
      live.remove(connection);
      connections.detach(connection);
      sightings.note(device);
    }
  }

  /** Says whether the key would be admitted, and disturbs no link that it has. */
  Frame probe(X509Certificate presented, Hello hello) {
    try {
      var _ = certificates.holderOf(presented);
      var _ = admit(Keys.pin(presented.getPublicKey()), hello);
      return Frame.newBuilder()
          .setWelcome(Welcome.newBuilder().setNowMillis(certificates.clock().millis()))
          .build();
    } catch (Refusal refusal) {
      return Frames.goodbye(refusal.problem(), false);
    }
  }

  /** What one device has been told. It is used by the thread that reads its link. */
  private static final class Directing {
    private final Link link;
    private final Certificates.Holder holder;
    private final Directory directory;
    private List<String> gateways = List.of();

    Directing(Link link, Certificates.Holder holder, Directory directory) {
      this.link = link;
      this.holder = holder;
      this.directory = directory;
    }

    void update() {
      var news = Directions.newBuilder();
      holder.renewIfDue().ifPresent(news::setRenewal);
      List<String> latest = directory.lastKnown().gateways();
      if (!latest.equals(gateways)) {
        gateways = latest;
        news.addAllGateways(latest);
      }
      if (news.hasRenewal() || news.getGatewaysCount() > 0) {
        link.send(Frame.newBuilder().setDirections(news).build());
      }
    }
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
    return directory.confirmed().deviceWithKey(keyPin).orElseThrow(() -> new Refusal(REVOKED));
  }

  public void closeRevoked(Fleet fleet) {
    live.forEach((connection, device) -> closeIfRevoked(connection, device, fleet));
  }

  private void closeIfRevoked(Connection connection, Device device, Fleet fleet) {
    if (fleet.deviceWithKey(device.keyPin()).isEmpty() && live.remove(connection) != null) {
      connections.revoke(connection, REVOKED);
    }
  }

  /** Sends every device to another gateway. Close the device port first. */
  public void moveAll() {
    moving = true;
    connections.moveAll();
  }

  private void note(String event, String device, String detail) {
    LOG.info("{} {}: {}", device, event.substring("device_".length()), detail);
    audit.note(AuditRecord.event(event, device, detail));
  }
}
