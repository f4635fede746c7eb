package dev.fleetbridge.gateway.http;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/**
 * Keeps web pages out. Host and Origin are each compared with the config and never with each other,
 * because in DNS rebinding the two agree.
 */
public final class SiteGuard {
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "[::1]");

  private final Set<String> hosts = new HashSet<>(LOOPBACK);
  private final Set<String> origins = new HashSet<>();

  SiteGuard(GatewayConfig.Serve config, int port) {
    hosts.add(lowerCase(Listeners.inUrl(config.host())));
    config.allowedHosts().forEach(host -> hosts.add(lowerCase(Listeners.inUrl(withoutPort(host)))));
    origins.addAll(loopbackOrigins(config, port));
    if (config.publicUrl() != null) {
      hosts.add(URI.create(config.publicUrl()).getHost());
      origins.add(config.publicUrl());
    }
    config
        .allowedOrigins()
        .forEach(origin -> origins.add(lowerCase(origin).replaceFirst("/$", "")));
  }

  /** The origins by which a browser on this machine reaches the port. */
  public static List<String> loopbackOrigins(GatewayConfig.Serve config, int port) {
    return LOOPBACK.stream()
        .map(host -> HttpListener.scheme(config) + "://" + host + ":" + port)
        .toList();
  }

  void check(String host, String origin) {
    if (!hosts.contains(lowerCase(Listeners.inUrl(host)))) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "This gateway does not answer to the host " + Names.quote(host) + ".",
          "The owner can add it to serve.allowed_hosts in gateway.yaml.");
    }
    if (!origin.isEmpty() && !origins.contains(lowerCase(origin))) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "Pages from the origin " + Names.quote(origin) + " may not call this gateway.",
          "The owner can add it to serve.allowed_origins in gateway.yaml.");
    }
  }

  /** Lets a page from an origin that passed the check read the response. */
  static HttpResponse share(HttpResponse response, String origin) {
    return response.addHeaders(
        List.of(
            RawHeader.create("Access-Control-Allow-Origin", origin),
            RawHeader.create("Access-Control-Allow-Methods", "GET, POST, DELETE"),
            RawHeader.create(
                "Access-Control-Allow-Headers",
                // The wildcard is for the Mcp-Param headers, which upstream tools name.
                "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id, *"),
            RawHeader.create("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate"),
            RawHeader.create("Vary", "Origin")));
  }

  /** The last group of a bare IPv6 address is no port. */
  private static String withoutPort(String host) {
    return host.replaceFirst("^(\\[.*]|[^:]*):\\d+$", "$1");
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
