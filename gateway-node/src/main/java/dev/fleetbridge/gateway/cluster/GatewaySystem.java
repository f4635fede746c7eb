package dev.fleetbridge.gateway.cluster;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import scala.Option;

/**
 * Starts a gateway's actor system. Whoever gets through Artery's handshake can message any actor,
 * so its port takes only certificates from an authority that signs for nothing but gateways.
 */
final class GatewaySystem {
  static final String NAME = "fleetbridge";

  private GatewaySystem() {}

  static ActorSystem<Void> start(Config settings, SSLContext peerTls) {
    var setup =
        ActorSystemSetup.create(
            BootstrapSetup.create(settings),
            SSLEngineProviderSetup.create(_ -> new MutualTls(peerTls)));
    return ActorSystem.create(Behaviors.empty(), NAME, setup);
  }

  /** Leaves the cluster and stops, or gives up on that after the limit. */
  static void stop(ActorSystem<?> system, Duration limit) {
    system.terminate();
    system
        .getWhenTerminated()
        .toCompletableFuture()
        .orTimeout(limit.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  private record MutualTls(SSLContext tls) implements SSLEngineProvider {
    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
      SSLEngine engine = engine(host, port, false);
      engine.setNeedClientAuth(true);
      return engine;
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
      return engine(host, port, true);
    }

    private SSLEngine engine(String host, int port, boolean asClient) {
      SSLEngine engine = tls.createSSLEngine(host, port);
      engine.setUseClientMode(asClient);
      engine.setEnabledProtocols(new String[] {"TLSv1.3"});
      return engine;
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
      return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
      return Option.empty();
    }
  }
}
