package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;

/** The way to every device's entity, through cluster sharding. No method blocks. */
public final class DeviceRouter {
  private final ActorRef<ShardingEnvelope<DeviceEntity.Command>> region;
  private final Presence presence = new Presence();

  private final ActorSystem<?> system;

  public DeviceRouter(ActorSystem<?> system) {
    this.system = system;
    region =
        ClusterSharding.get(system)
            .init(
                Entity.of(
                    DeviceEntity.TYPE,
                    entity ->
                        DeviceEntity.create(entity.getEntityId(), presence, System::nanoTime)));
  }

  public ActorSystem<?> system() {
    return system;
  }

  public Presence presence() {
    return presence;
  }

  public void deliver(String device, Delivery delivery) {
    tell(device, new DeviceEntity.Deliver(delivery));
  }

  public void cancel(String device, String callId) {
    tell(device, new DeviceEntity.CancelCall(callId));
  }

  /** Offers a link to the entity, which answers the device with a Welcome or a Goodbye. */
  public void attach(String device, Connection connection) {
    tell(device, new DeviceEntity.Attach(connection));
  }

  public void received(String device, Connection connection, Frame frame) {
    if (connection.admitFrame()) {
      tell(device, new DeviceEntity.Received(connection, frame));
    }
  }

  public void detach(String device, Connection connection) {
    tell(device, new DeviceEntity.Detach(connection));
  }

  public void revoked(String device) {
    tell(device, new DeviceEntity.Revoked());
  }

  /** Connects the device that runs in this process. */
  public void host(String name, LocalDevice device) {
    var connection = new Connection(Link.inProcess(device::receive), device.hello().getBootId());
    device.replyOn(Link.inProcess(frame -> received(name, connection, frame)));
    attach(name, connection);
  }

  /** Completes once a message has been through the region to an entity and back. */
  public CompletableFuture<?> probe(String device) {
    var expired =
        new Delivery(
            Call.getDefaultInstance(),
            false,
            System.nanoTime(),
            _ -> {},
            new CompletableFuture<>());
    deliver(device, expired);
    return expired.reply();
  }

  private void tell(String device, DeviceEntity.Command command) {
    region.tell(new ShardingEnvelope<>(device, command));
  }
}
