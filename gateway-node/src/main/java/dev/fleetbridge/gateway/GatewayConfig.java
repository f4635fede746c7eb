package dev.fleetbridge.gateway;

import dev.fleetbridge.gateway.cluster.ClusterConfig;
import dev.fleetbridge.gateway.cluster.ClusterKeys;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.http.PublicUrl;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.memory.MemoryConfig;
import dev.fleetbridge.gateway.oauth.OAuthConfig;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.policy.AuditPolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** gateway.yaml. */
public record GatewayConfig(
    @Doc("Narrows every device's profile. full narrows nothing.") @Default("full") Profile profile,
    @Doc("Run this machine as the device `local`, under device.yaml.") @Default("true")
        boolean local,
    @Default("{}") Serve serve,
    @Default("{}") Devices devices,
    @Default("{}") Calls calls,
    @Default("{}") FilesRoute filesRoute,
    @Default("{}") OAuthConfig oauth,
    @Default("{}") MemoryConfig memory,
    @Default("{}") AuditPolicy audit,
    @Nullable ClusterConfig cluster) {

  public static final String TITLE = "Where the gateway listens, and its limits.";

  public Store openStore(Home home) throws IOException {
    if (cluster != null) {
      return ClusterKeys.load(home).openStore(cluster);
    }
    if (Files.exists(home.clusterKeys()) && Files.notExists(home.database())) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "This gateway belongs to a cluster, and its gateway.yaml has no `cluster` section.",
          "Put the section back. Several gateways cannot share SQLite.");
    }
    return Store.open(home);
  }

  /** The name of the device in the gateway's own process. */
  public String hostedDevice() {
    return cluster == null ? Device.LOCAL : cluster.name();
  }

  public String filesDevice() {
    return filesRoute.device().equals(Device.LOCAL) ? hostedDevice() : filesRoute.device();
  }

  public AuditLog openAudit(Home home) {
    return new AuditLog(
        home.audit(),
        "gateway",
        audit.maxFileBytes(),
        audit.keepFiles(),
        Duration.ofHours(audit.keepHours()));
  }

  /** Where MCP clients connect. */
  public record Serve(
      @Doc("The address to listen on. Off loopback it needs `tls` or `behind_proxy`.")
          @Default("127.0.0.1")
          String host,
      @Doc("The MCP port.") @Default("8791") @Range(min = 0, max = 65535) int port,
      @Nullable Certificate tls,
      @Doc("A proxy that you run ends TLS in front of this port.") @Default("false")
          boolean behindProxy,
      @Doc(
              "The IP addresses of your proxies. The client that one names in X-Forwarded-For is then the one that is audited and limited.")
          @Default("[]")
          List<String> trustedProxies,
      @Doc(
              "The https:// address by which remote clients reach this gateway. Changing it signs them all out.")
          @Nullable String publicUrl,
      @Doc("Names that clients may use for this gateway, besides loopback and `host`.")
          @Default("[]")
          List<String> allowedHosts,
      @Doc("Web origins that may call it, such as https://app.example.com.") @Default("[]")
          List<String> allowedOrigins) {
    public Serve {
      trustedProxies =
          trustedProxies.stream()
              .map(proxy -> InetAddress.ofLiteral(proxy).getHostAddress())
              .toList();
      publicUrl = publicUrl == null ? null : PublicUrl.checked(publicUrl);
    }

    /** How a client on this machine reaches it, on a port that may not be the configured one. */
    public String originOn(int actualPort) {
      return HttpListener.scheme(this) + "://" + HttpListener.hostInUrl(this) + ":" + actualPort;
    }
  }

  /** PEM files for HTTPS. */
  public record Certificate(
      @Doc("A PEM file with the certificate chain, to serve HTTPS.") String certificate,
      @Doc("A PEM file with its unencrypted private key.") String privateKey) {}

  /** Where devices connect. */
  public record Devices(
      @Doc("The address that devices dial, which invites carry.")
          @Default("127.0.0.1")
          @Range(min = 1, max = 253)
          String host,
      @Doc("The device port.") @Default("8792") @Range(min = 0, max = 65535) int port,
      @Doc(
              "The address to listen on. Unset: `host` if it is loopback or an IP address of this machine, else all.")
          @Nullable String bind,
      @Doc("How long an invite lasts.") @Default("900") @Range(min = 1, max = 86_400)
          int inviteSeconds,
      @Doc("How long a device's certificate lasts. It is renewed after a third of that.")
          @Default("7776000")
          @Range(min = 1)
          int certificateSeconds) {
    public Devices {
      Listeners.requireDiallable(host, "devices");
    }
  }

  /** Limits on calls. */
  public record Calls(
      @Doc("Every call is answered within this time. Longer work goes on under an id.")
          @Default("50")
          @Range(min = 1, max = 600)
          int replySeconds) {}

  /** The filesystem route, /mcp/files. */
  public record FilesRoute(
      @Doc("The one device that /mcp/files serves.") @Default("local") String device,
      @Doc("Serve that route on this port, and not on the MCP port.") @Range(min = 1, max = 65535)
          @Nullable Integer port) {}
}
