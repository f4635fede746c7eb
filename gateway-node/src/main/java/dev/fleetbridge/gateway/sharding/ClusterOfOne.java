package dev.fleetbridge.gateway.sharding;

import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.gateway.enrollment.Authority;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import scala.Option;

/**
 * Starts the gateway's actor system as a cluster of one. Whoever gets through Artery's handshake
 * can message any actor, so its port takes only a key that exists nowhere but in this process.
 */
public final class ClusterOfOne {
  private ClusterOfOne() {}

  public static ActorSystem<Void> start() {
    SSLContext peerTls = ownTls();
    var setup =
        ActorSystemSetup.create(
            BootstrapSetup.create(ConfigFactory.load("fleetbridge-gateway")),
            SSLEngineProviderSetup.create(_ -> new MutualTls(peerTls)));
    ActorSystem<Void> system = ActorSystem.create(Behaviors.empty(), "fleetbridge", setup);
    Cluster cluster = Cluster.get(system);
    cluster.manager().tell(Join.create(cluster.selfMember().address()));
    return system;
  }

  private static SSLContext ownTls() {
    try {
      return Authority.create().peerTls();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot make a key", e);
    }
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
