package dev.fleetbridge.gateway.cluster;

import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.config.Home;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** A gateway's actor system and its place in a cluster, whether of one or of several. */
public interface Node extends AutoCloseable {
  /** Starts on a thread of its own, since the actor system is the slow part of start-up. */
  static CompletableFuture<Node> start(Home home, @Nullable ClusterConfig cluster) {
    var node = new CompletableFuture<Node>();
    Pools.daemons("cluster-start")
        .newThread(
            () -> {
              try {
                node.complete(
                    cluster == null ? ClusterOfOne.start() : ClusterMember.start(home, cluster));
              } catch (Throwable failure) {
                node.completeExceptionally(failure);
              }
            })
        .start();
    return node;
  }

  ActorSystem<?> system();

  DeviceRouter router();

  /**
   * Returns once it is a member, and knows which devices the others hold.
   *
   * @param hosted what the device in this process offers, if there is one
   */
  void join(Store store, String deviceAddress, Optional<Offer> hosted);

  /** Has the servers of all gateways hear what one client says to any of them. */
  void share(McpServer server);

  /** Whether it holds no link and no call, and no other gateway is collecting anything from it. */
  boolean isIdle();

  /** Completes if it loses its place. Such a process can never rejoin, and must exit. */
  CompletableFuture<Problem> expelled();

  @Override
  void close();
}
