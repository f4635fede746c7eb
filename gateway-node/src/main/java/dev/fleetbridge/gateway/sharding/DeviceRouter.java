package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.gateway.threads.HandOver;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;

/**
 * The way to every device. A call asks the device's entity for its route, through cluster sharding,
 * and then goes to the gateway that holds the link. No method blocks.
 */
public final class DeviceRouter implements AutoCloseable {
  private final Switchboard board;
  private final Presence presence;
  private final Connections connections;
  private final Map<String, OpenCalls> calls = new ConcurrentHashMap<>();

  public static DeviceRouter start(ActorSystem<?> system, Peers peers) {
    return new Sharded(system, peers).router;
  }

  DeviceRouter(Switchboard board) {
    this.board = board;
    presence = new Presence(board::isReachable, board::nanos);
    connections = new Connections(board, presence);
  }

  public Presence presence() {
    return presence;
  }

  public Connections connections() {
    return connections;
  }

  public void deliver(String device, Delivery delivery) {
    callsTo(device).add(delivery);
  }

  public void cancel(String device, String callId) {
    callsTo(device).cancel(callId);
  }

  public void handle(String device, Notice notice) {
    switch (notice) {
      case Notice.Located located -> callsTo(device).located(located.route());
      case Notice.Answered(Frame frame) -> callsTo(device).answered(frame);
      case Notice.Lost(long link, String id, var loss) -> callsTo(device).lost(link, id, loss);
      case Notice.Forward(long link, String origin, Frame frame) ->
          connections.forward(device, link, origin, frame);
      case Notice.Admit(long link) -> connections.admit(device, link);
      case Notice.Probe(long link) -> connections.probe(device, link);
      case Notice.Close(long link, String reason) -> connections.close(device, link, reason);
      case Notice.Duplicate(long link, boolean permanent) ->
          connections.refuseDuplicate(device, link, permanent);
    }
  }

  /** Completes once a message has been through the region to an entity and back. */
  public CompletableFuture<?> probe() {
    // No device has this name, so only its entity's word can end the call as offline.
    var call =
        new Delivery(
            Call.getDefaultInstance(),
            false,
            board.nanos() + OpenCalls.ROUTE_LIMIT.toNanos(),
            _ -> {},
            new CompletableFuture<>());
    deliver("(probe)", call);
    return call.reply()
        .thenCompose(
            reply ->
                Problem.of(reply.getFailure()).code() == ErrorCode.DEVICE_OFFLINE
                    ? CompletableFuture.completedFuture(null)
                    : probe().thenApply(_ -> null));
  }

  /** Whether it holds no link, and every call made here has been answered. */
  public boolean isIdle() {
    return connections.isEmpty() && calls.values().stream().allMatch(OpenCalls::isEmpty);
  }

  private OpenCalls callsTo(String device) {
    OpenCalls known = calls.get(device);
    return known != null
        ? known
        : calls.computeIfAbsent(device, _ -> new OpenCalls(device, board, presence));
  }

  @Override
  public void close() {
    calls.values().forEach(open -> open.abandonAll("lost its gateway"));
    connections.closeAll();
  }

  private static final class Sharded implements Switchboard {

    private final Peers peers;
    private final DeviceRouter router;
    private final ActorRef<ShardingEnvelope<DeviceEntity.Command>> region;

    Sharded(ActorSystem<?> system, Peers peers) {

      this.peers = peers;
      router = new DeviceRouter(this);
      region =
          ClusterSharding.get(system)
              .init(
                  Entity.of(
                          DeviceEntity.TYPE,
                          entity ->
                              DeviceEntity.create(entity.getEntityId(), this, router.presence))
                      .withEntityProps(DispatcherSelector.fromConfig(HandOver.DISPATCHER)));
    }

    @Override
    public String self() {
      return peers.self();
    }

    @Override
    public boolean isReachable(String gateway) {
      return gateway.equals(self()) || peers.isReachable(gateway);
    }

    @Override
    public boolean post(String gateway, String device, Notice notice) {
      if (!gateway.equals(self())) {
        return peers.send(gateway, device, notice);
      }
      router.handle(device, notice);
      return true;
    }

    @Override
    public void tell(String device, DeviceEntity.Command command) {
      region.tell(new ShardingEnvelope<>(device, command));
    }

    @Override
    public long nanos() {
      return System.nanoTime();
    }

    @Override
    public void after(Duration delay, Runnable task) {
      // Not Pekko's scheduler, which stops with the actor system and would leave callers waiting.
      var _ = ForkJoinPool.commonPool().schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }
  }
}
