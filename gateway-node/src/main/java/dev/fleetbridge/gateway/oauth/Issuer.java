package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.http.SiteGuard;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The gateway's name as an authorization server, and the URLs that count as its resource.
 *
 * @param url an origin, which clients compare byte for byte
 * @param loopback the origins by which a client on this machine reaches the same gateway
 */
public record Issuer(String url, List<String> loopback) {
  public static final String RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

  private static final Pattern MCP_PATH = Pattern.compile("/mcp(?!/files/?$)(/[\\w.~-]+)*/?");

  public static Issuer of(GatewayConfig.Serve serve, int port) {
    String own = serve.originOn(port);
    return new Issuer(
        Objects.requireNonNullElseGet(serve.publicUrl(), () -> originOf(URI.create(own))),
        SiteGuard.loopbackOrigins(serve, port));
  }

  /** What grants are bound to, so that another public_url ends them. */
  public String resource() {
    return url + "/mcp";
  }

  /** Whether a path is /mcp or one of its views. The files route has tokens of its own. */
  public static boolean protects(String path) {
    return path.length() <= RedirectRule.MAX_CHARS && MCP_PATH.matcher(path).matches();
  }

  /** Whether an RFC 8707 resource names this gateway. A query only chooses among its tools. */
  public boolean owns(URI resource) {
    String origin = originOf(resource);
    String path = Objects.toString(resource.getRawPath(), "");
    return (origin.equals(url) || loopback.contains(origin))
        && (path.isEmpty() || path.equals("/") || protects(path));
  }

  /** The origin that a client used. A proxy may have rewritten Host, so it is only a hint. */
  public String originFor(String hostHeader) {
    String authority = "://" + hostHeader.toLowerCase(Locale.ROOT);
    boolean isPublic = !loopback.contains(url);
    return isPublic
        ? url
        : loopback.stream().filter(origin -> origin.endsWith(authority)).findFirst().orElse(url);
  }

  public static String originOf(URI uri) {
    return (uri.getScheme() + "://" + uri.getRawAuthority())
        .toLowerCase(Locale.ROOT)
        .replaceFirst("^(https://.*):443$|^(http://.*):80$", "$1$2");
  }
}
