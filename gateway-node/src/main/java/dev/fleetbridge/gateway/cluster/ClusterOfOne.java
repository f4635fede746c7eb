package dev.fleetbridge.gateway.cluster;

import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.sharding.Peers;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;

/**
 * A single gateway. Its cluster port has no key and trusts none, so no handshake there succeeds.
 */
public record ClusterOfOne(ActorSystem<?> system, DeviceRouter router) implements Node {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

  public static Node start() throws IOException, GeneralSecurityException {
    ActorSystem<Void> system =
        GatewaySystem.start(ConfigFactory.load("fleetbridge-gateway"), Tls.context(null, null));
    Cluster cluster = Cluster.get(system);
    cluster.manager().tell(Join.create(cluster.selfMember().address()));
    return new ClusterOfOne(system, DeviceRouter.start(system, Peers.NONE));
  }

  @Override
  public void join(Store store, String deviceAddress, Optional<Offer> hosted) {}

  @Override
  public void share(McpServer server) {}

  @Override
  public boolean isIdle() {
    return router.isIdle();
  }

  @Override
  public CompletableFuture<Problem> expelled() {
    return new CompletableFuture<>();
  }

  @Override
  public void close() {
    GatewaySystem.stop(system, STOP_LIMIT);
  }
}
