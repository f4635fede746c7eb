package dev.fleetbridge.gateway.cluster;

import com.google.protobuf.UnsafeByteOperations;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Gateways;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.link.cluster.PeerMessage;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.pekko.Done;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;

/** This gateway as one of several. */
public final class ClusterMember implements Node {
  private static final Duration UP_LIMIT = Duration.ofSeconds(90);
  private static final Duration LEAVE_LIMIT = Duration.ofSeconds(20);
  private static final Duration EXIT_LIMIT = Duration.ofSeconds(2);

  private final ActorSystem<?> system;
  private final ClusterConfig config;
  private final ArteryPeers peers;
  private final ScheduledExecutorService pulse =
      Executors.newSingleThreadScheduledExecutor(Pools.daemons("pulse"));
  private final CompletableFuture<Problem> expelled = new CompletableFuture<>();
  private volatile boolean leaving;

  /** Listens on the cluster port. It is no member until it has joined. */
  public static Node start(Home home, ClusterConfig config)
      throws IOException, GeneralSecurityException {
    InetAddress bind = Listeners.toBind(config.host(), config.bind(), "cluster.bind");
    // Artery reports a busy port only as a failed start.
    Listeners.bind(bind, config.port(), "cluster.port in gateway.yaml").close();
    Config settings =
        ConfigFactory.parseMap(
                Map.of(
                    "pekko.remote.artery.canonical.hostname", Listeners.inUrl(config.host()),
                    "pekko.remote.artery.canonical.port", config.port(),
                    "pekko.remote.artery.bind.hostname", bind.getHostAddress()))
            .withFallback(ConfigFactory.load("fleetbridge-cluster"));
    return new ClusterMember(
        GatewaySystem.start(settings, ClusterKeys.load(home).authority().peerTls()), config);
  }

  private ClusterMember(ActorSystem<?> system, ClusterConfig config) {
    this.config = config;
    this.system = system;
    peers = new ArteryPeers(system);
    CoordinatedShutdown.get(system)
        .addTask(
            CoordinatedShutdown.PhaseBeforeServiceUnbind(),
            "expelled",
            () -> {
              expel(
                  "The cluster has downed this gateway, which could not reach most of the others.");
              return CompletableFuture.completedFuture(Done.done());
            });
  }

  @Override
  public ActorSystem<?> system() {
    return system;
  }

  @Override
  public DeviceRouter router() {
    return peers.router();
  }

  @Override
  public void join(Store store, String deviceAddress, Optional<Offer> hosted) {
    var gateways = new Gateways(store);
    gateways.register(new Gateways.Entry(config.name(), config.address(), deviceAddress, null));
    hosted.ifPresent(offer -> gateways.host(config.name(), offer, Instant.now()));
    Membership membership = Membership.join(system, gateways, config.name());
    var _ =
        pulse.scheduleWithFixedDelay(
            () -> beat(membership), 0, Membership.BEAT.toMillis(), TimeUnit.MILLISECONDS);
    BooleanSupplier ready =
        () ->
            Cluster.get(system).selfMember().status().equals(MemberStatus.up())
                && peers.isAcquainted();
    if (!Waiting.until(() -> expelled.isDone() || ready.getAsBoolean(), UP_LIMIT)) {
      expel("The cluster did not take this gateway in within " + UP_LIMIT.toSeconds() + " s.");
    }
    if (expelled.isDone()) {
      throw new Refusal(expelled.join());
    }
  }

  private void beat(Membership membership) {
    try {
      if (!membership.beat()) {
        expel(
            "This gateway was removed from the cluster, or the cluster was started anew without it.");
      }
    } catch (Refusal storeDown) {
      // Housekeeping reports the outage, and the next beat finds what happened meanwhile.
    }
  }

  private void expel(String why) {
    if (!leaving) {
      expelled.complete(
          new Problem(
              ErrorCode.GATEWAY_UNREACHABLE,
              why,
              "Check that the gateways reach each other's cluster ports. Started again, as a service manager does, it rejoins by itself."));
    }
  }

  @Override
  public CompletableFuture<Problem> expelled() {
    return expelled;
  }

  @Override
  public boolean isIdle() {
    return router().isIdle() && peers.isIdle();
  }

  @Override
  public void share(McpServer server) {
    server.shareWith(
        (callerId, session, message) ->
            peers.broadcast(
                PeerMessage.newBuilder()
                    .setClientNote(
                        PeerMessage.ClientNote.newBuilder()
                            .setCallerId(callerId)
                            .setSession(session)
                            .setMessage(UnsafeByteOperations.unsafeWrap(Json.bytes(message))))));
    peers.onClientNote(
        note ->
            server.overhear(
                note.getCallerId(),
                note.getSession(),
                Json.parse(note.getMessage().toByteArray())));
  }

  /** Hands its entities over and leaves. The pulse goes on until then. */
  @Override
  public void close() {
    leaving = true;
    try {
      // One that was expelled has nothing to hand over.
      GatewaySystem.stop(system, expelled.isDone() ? EXIT_LIMIT : LEAVE_LIMIT);
    } finally {
      pulse.shutdownNow();
    }
  }
}
