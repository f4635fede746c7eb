package dev.fleetbridge.gateway.http;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.http.tcp.StreamPort;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.stream.IgnoreComplete$;
import org.apache.pekko.stream.TLSProtocol.SessionBytes;
import org.apache.pekko.stream.TLSProtocol.SslTlsInbound;
import org.apache.pekko.stream.TLSProtocol.SslTlsOutbound;
import org.apache.pekko.stream.javadsl.BidiFlow;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.TLS;
import org.apache.pekko.stream.javadsl.TLSPlacebo;
import org.apache.pekko.util.ByteString;

/** An MCP port, which lasts as long as the actor system unless it is finished first. */
public final class HttpListener {
  private static final int HTTPS_PORT = 443;

  private final StreamPort port;

  private HttpListener(StreamPort port) {
    this.port = port;
  }

  /** Refuses a config that would send tokens and files over a network in the clear. */
  public static InetAddress addressOf(GatewayConfig.Serve config) {
    InetAddress address = Listeners.resolve(config.host(), "serve.host");
    if (!address.isLoopbackAddress() && config.tls() == null && !config.behindProxy()) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "serve.host is " + config.host() + ", and MCP off loopback needs TLS.",
          "In gateway.yaml set serve.tls, or serve.behind_proxy: true if a proxy of yours ends TLS.");
    }
    return address;
  }

  /** Loads what {@link #bind} needs, for a caller that has time to spare before it may listen. */
  public static void load(ActorSystem<?> system) {
    var _ = Http.get(system).serverLayer().atop(inTheClear());
  }

  /** /healthz fails once the gateway is stopping. */
  public static HttpListener bind(
      ActorSystem<?> system,
      GatewayConfig.Serve config,
      int port,
      McpServer server,
      Routes routes,
      Map<String, Grant.Route> paths,
      Sites sites,
      BooleanSupplier stopping) {
    InetAddress address = addressOf(config);
    SSLContext tls = config.tls() == null ? null : PemFiles.serverTls(config.tls());
    var handler =
        new McpHandler(system, server, routes, paths, sites, new SiteGuard(config, port), stopping);
    var forwarding = new Forwarding(config.trustedProxies());
    var http = Http.get(system).serverLayer();
    var bytes =
        tls == null
            ? http.atop(inTheClear())
            : http.atop(TLS.create(() -> serverEngine(tls), IgnoreComplete$.MODULE$));
    try {
      return new HttpListener(
          StreamPort.open(
              system,
              new InetSocketAddress(address, port),
              (peer, speaksFor) -> {
                String from = peer.getHostAddress();
                return Flow.of(HttpRequest.class)
                    .mapAsync(
                        1,
                        request ->
                            handler.handle(request, forwarding.clientOf(request, from), speaksFor))
                    .join(bytes);
              }));
    } catch (IOException e) {
      throw Listeners.cannotListen(
          address,
          port,
          paths.containsValue(Grant.Route.COMPUTER) ? "--port" : "files_route.port",
          e);
    }
  }

  /** Takes no more requests, and lets those under way finish within the limit. */
  public CompletableFuture<?> finish(Duration limit) {
    return port.finish().completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static BidiFlow<SslTlsOutbound, ByteString, ByteString, SslTlsInbound, NotUsed>
      inTheClear() {
    // The first layer only widens a type, which Java will not do by itself.
    return BidiFlow.<SslTlsOutbound, SslTlsOutbound, SessionBytes, SslTlsInbound>fromFunctions(
            out -> out, in -> in)
        .atop(TLSPlacebo.getInstance());
  }

  private static SSLEngine serverEngine(SSLContext tls) {
    SSLEngine engine = tls.createSSLEngine();
    engine.setUseClientMode(false);
    return engine;
  }

  /**
   * The host by which a client on this machine reaches the port. Where the port is itself the
   * public address, only that name is in its certificate.
   */
  public static String hostInUrl(GatewayConfig.Serve config) {
    if (config.tls() != null && config.publicUrl() != null) {
      URI open = URI.create(config.publicUrl());
      if (config.port() == (open.getPort() < 0 ? HTTPS_PORT : open.getPort())) {
        return open.getHost();
      }
    }
    return addressOf(config).isAnyLocalAddress() ? "localhost" : Listeners.inUrl(config.host());
  }

  public static String scheme(GatewayConfig.Serve config) {
    return config.tls() == null ? "http" : "https";
  }
}
