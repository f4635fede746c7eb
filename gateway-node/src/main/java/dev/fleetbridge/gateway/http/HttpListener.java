package dev.fleetbridge.gateway.http;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.ConnectionContext;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.apache.pekko.http.javadsl.ServerBuilder;
import org.apache.pekko.http.javadsl.model.AttributeKeys;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** An MCP port, which lasts as long as the actor system unless it is finished first. */
public final class HttpListener {
  private final ServerBinding binding;

  private HttpListener(ServerBinding binding) {
    this.binding = binding;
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

  /** /healthz fails once the gateway is stopping. */
  public static HttpListener bind(
      ActorSystem<?> system,
      GatewayConfig.Serve config,
      int port,
      McpServer server,
      Routes routes,
      Map<String, Grant.Route> paths,
      BooleanSupplier stopping) {
    InetAddress address = addressOf(config);
    ServerBuilder builder = Http.get(system).newServerAt(address.getHostAddress(), port);
    if (config.tls() != null) {
      builder =
          builder.enableHttps(ConnectionContext.httpsServer(PemFiles.serverTls(config.tls())));
    }
    var handler =
        new McpHandler(system, server, routes, paths, new SiteGuard(config, port), stopping);
    try {
      return new HttpListener(
          builder
              .bind((HttpRequest request) -> handler.handle(request, peerOf(request)))
              .toCompletableFuture()
              .join());
    } catch (CompletionException e) {
      throw Listeners.cannotListen(address, port, "--port", requireNonNullElse(e.getCause(), e));
    }
  }

  /** Takes no more requests, and lets those under way finish within the limit. */
  public CompletableFuture<?> finish(Duration limit) {
    return binding.terminate(limit).toCompletableFuture();
  }

  private static String peerOf(HttpRequest request) {
    return request
        .getAttribute(AttributeKeys.remoteAddress)
        .flatMap(peer -> peer.getAddress())
        .map(InetAddress::getHostAddress)
        .orElse("unknown");
  }

  /** The host by which a client on this machine reaches the port. */
  public static String hostInUrl(GatewayConfig.Serve config) {
    return addressOf(config).isAnyLocalAddress() ? "localhost" : Listeners.inUrl(config.host());
  }

  public static String scheme(GatewayConfig.Serve config) {
    return config.tls() == null ? "http" : "https";
  }
}
