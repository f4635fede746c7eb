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
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.ConnectionContext;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBuilder;
import org.apache.pekko.http.javadsl.model.AttributeKeys;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** Binds an MCP port, which then lasts as long as the actor system. */
public final class HttpListener {
  private HttpListener() {}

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

  public static void bind(
      ActorSystem<?> system,
      GatewayConfig.Serve config,
      int port,
      McpServer server,
      Routes routes,
      Map<String, Grant.Route> paths) {
    InetAddress address = addressOf(config);
    ServerBuilder builder = Http.get(system).newServerAt(address.getHostAddress(), port);
    if (config.tls() != null) {
      builder =
          builder.enableHttps(ConnectionContext.httpsServer(PemFiles.serverTls(config.tls())));
    }
    var handler = new McpHandler(system, server, routes, paths, new SiteGuard(config, port));
    try {
      builder
          .bind((HttpRequest request) -> handler.handle(request, peerOf(request)))
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      throw Listeners.cannotListen(address, port, "--port", requireNonNullElse(e.getCause(), e));
    }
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
    return addressOf(config).isAnyLocalAddress() ? "localhost" : inUrl(config.host());
  }

  public static String scheme(GatewayConfig.Serve config) {
    return config.tls() == null ? "http" : "https";
  }

  /** An IPv6 address stands in brackets. */
  static String inUrl(String host) {
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }
}
