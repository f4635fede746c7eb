package dev.fleetbridge.gateway;

import dev.fleetbridge.gateway.dashboard.Dashboard;
import dev.fleetbridge.gateway.http.Sites;
import dev.fleetbridge.gateway.metrics.MetricsSite;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.web.AuthorizationServer;
import dev.fleetbridge.gateway.owner.JoinSite;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.rest.RestSite;
import dev.fleetbridge.gateway.rest.SigningKeys;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Limits;
import java.time.Duration;
import java.util.List;
import org.apache.pekko.actor.typed.ActorSystem;

/** What the MCP port serves besides MCP. Each site is made when it is first asked for. */
record SiteMap(Foundation base, DeviceRouter router, Routes routes, OwnerDesk desk) {

  Sites mount(ActorSystem<?> system, Issuer issuer, int mcpPort) {
    GatewayConfig config = base.config();
    var sites = new Sites(system);
    sites.mount(
        List.of("/", Dashboard.PATH),
        Dashboard.MAX_BODY_BYTES,
        () -> new Dashboard(base.home(), desk, routes.pipeline(), system));
    sites.mount(List.of(Joining.ASK_PATH), JoinSite.MAX_BODY_BYTES, () -> new JoinSite(desk));
    sites.mount(
        List.of(Grant.Route.METRICS.path()),
        0,
        () -> new MetricsSite(routes, router.presence(), base.approvals()));
    sites.mount(
        List.of(RestSite.ROOT),
        Limits.MESSAGE_BYTES,
        () ->
            new RestSite(
                routes,
                new SigningKeys(base.authorities().fleetKey()),
                base.store(),
                base.clock()));
    if (config.oauth().enabled()) {
      Duration spread = config.cluster() == null ? Duration.ZERO : Directory.STALE;
      new AuthorizationServer(
              config.oauth(),
              issuer,
              base.store(),
              base.directory(),
              base.audit(),
              spread,
              base.clock())
          .mountOn(sites, config.serve(), mcpPort);
    }
    return sites;
  }
}
