package dev.fleetbridge.policy;

import dev.fleetbridge.policy.browser.BrowserPolicy;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.policy.commands.ProcessPolicy;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.search.SearchPolicy;
import dev.fleetbridge.policy.upstream.ServerPolicy;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Key;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** device.yaml: what a device allows. A gateway can narrow it and never widen it. */
public record DevicePolicy(
    @Doc("strict only reads; balanced asks before risky calls; full never asks.")
        @Default("balanced")
        Profile profile,
    @Default("{}") FilesystemPolicy filesystem,
    @Default("{}") SearchPolicy search,
    @Default("{}") CommandPolicy commands,
    @Default("{}") ProcessPolicy processes,
    @Default("{}") DocumentPolicy documents,
    @Default("{}") Desktop desktop,
    @Default("{}") Media media,
    @Default("{}") BrowserPolicy browser,
    @Default("{}") GatewayRoute gateway,
    @Default("{}") AuditPolicy audit,
    @Default("{}") ToolFilter tools,
    @Doc(
            "MCP servers to pass on, by name. `fleetbridge upstream add` writes them, and docs/upstreams.md lists their keys.")
        @Key
        @Default("{}")
        Map<String, ServerPolicy> mcpServers) {
  public DevicePolicy {
    ServerPolicy.checkNames(mcpServers);
  }

  /** The sections that a running device does not follow. */
  public static final Set<String> READ_AT_START = Set.of("gateway", "audit");

  /** The {@code gateway} section. */
  public record GatewayRoute(
      @Doc("Dial through this HTTP CONNECT proxy: http://[user:password@]host:port.")
          @Nullable String proxy) {}

  /** The {@code desktop} section. */
  public record Desktop(
      @Doc("Offer list_windows. Titles can reveal what you work on.") @Default("false")
          boolean observe) {}

  /** The {@code media} section. */
  public record Media(
      @Doc("Offer media_inventory, which counts cameras and sound devices.") @Default("false")
          boolean discover) {}
}
