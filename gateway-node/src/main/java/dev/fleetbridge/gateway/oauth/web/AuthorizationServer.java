package dev.fleetbridge.gateway.oauth.web;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.http.OriginChecked;
import dev.fleetbridge.gateway.http.Sites;
import dev.fleetbridge.gateway.oauth.Clients;
import dev.fleetbridge.gateway.oauth.Codes;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.OAuthConfig;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import dev.fleetbridge.gateway.oauth.TokenMint;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.runtime.audit.AuditLog;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the OAuth endpoints work with.
 *
 * @param spread how long other gateways may take to learn of a new token
 */
public record AuthorizationServer(
    OAuthConfig config,
    Issuer issuer,
    Store store,
    Directory directory,
    AuditLog audit,
    Duration spread,
    InstantSource clock) {
  private static final int MAX_BODY_BYTES = 64 * 1024;

  /** The oldest clients assume these paths, without reading the metadata. */
  public void mountOn(Sites sites, GatewayConfig.Serve serve, int port) {
    sites.mount(
        List.of(Issuer.RESOURCE_METADATA, Metadata.PATH, "/register", "/token", "/revoke"),
        MAX_BODY_BYTES,
        () -> new OriginChecked(serve, port, new ClientSite(this)));
    sites.mount(List.of("/authorize"), MAX_BODY_BYTES, () -> new ConsentSite(this));
  }

  TokenMint mint() {
    return new TokenMint(store, audit, issuer.resource(), config.lifetimes(), clock);
  }

  Codes codes() {
    return new Codes(store, mint(), clock);
  }

  Clients clients() {
    return new Clients(store);
  }

  /** RFC 8707. Older clients name no resource, and then mean this one. */
  void requireOwn(@Nullable List<URI> resources) {
    if (resources != null && !resources.stream().allMatch(issuer::owns)) {
      throw OAuthFault.of(
          "invalid_target",
          "This server issues tokens only for "
              + issuer.resource()
              + ". Its owner sets that address as serve.public_url.");
    }
  }
}
