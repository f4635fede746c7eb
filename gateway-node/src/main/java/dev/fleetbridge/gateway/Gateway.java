package dev.fleetbridge.gateway;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.cluster.Node;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.http.Sites;
import dev.fleetbridge.gateway.links.DeviceLinks;
import dev.fleetbridge.gateway.links.Sightings;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.owner.ControlPort;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.gateway.owner.WorkspaceDesk;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.workspaces.WorkspaceTools;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. {@link #assemble} shows how its parts fit together. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final Duration CLUSTER_LIMIT = Duration.ofSeconds(60);

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final CompletableFuture<Problem> expelled = new CompletableFuture<>();
  private final AtomicBoolean stopping = new AtomicBoolean();

  private final Ports ports;
  private @Nullable OwnerDesk owner;

  private Gateway(Ports ports) {
    this.ports = ports;
    opened.push(ports);
  }

  /** Work that must be done by the time that clients see the gateway as ready. */
  public interface Step {
    void run() throws IOException;
  }

  /**
   * Returns once calls can be routed.
   *
   * @param local the device in this process, which may still be starting
   */
  public static Gateway start(
      Home home,
      GatewayConfig config,
      Optional<CompletableFuture<? extends LocalDevice>> local,
      Step beforeServing)
      throws IOException, GeneralSecurityException {
    ControlAddress.withdraw(home);
    var gateway = new Gateway(Ports.claim(config));
    try {
      gateway.assemble(home, config, local, beforeServing);
      return gateway;
    } catch (IOException | GeneralSecurityException | RuntimeException failure) {
      gateway.close();
      throw failure;
    }
  }

  private void assemble(
      Home home,
      GatewayConfig config,
      Optional<CompletableFuture<? extends LocalDevice>> starting,
      Step beforeServing)
      throws IOException, GeneralSecurityException {
    AuditLog audit = keep(config.openAudit(home));
    CompletableFuture<Node> startingNode = Node.start(home, config.cluster());
    Store store = keep(config.openStore(home));
    Optional<LocalDevice> local = starting.map(CompletableFuture::join);
    Optional<Offer> offer = local.map(device -> device.hello().getOffer());
    var base = Foundation.on(home, config, audit, store, offer);
    var sightings = keep(new Sightings(base.devices()));
    Housekeeping chores = keep(Housekeeping.start(base.directory(), base.approvals(), sightings));

    Node node = keep(startingNode.join());
    var _ = node.expelled().thenAccept(expelled::complete);
    node.join(store, ports.deviceAddress(), offer);
    DeviceRouter router = keep(node.router());
    local.ifPresent(
        device -> router.connections().host(config.hostedDevice(), device, base::recordHosted));

    var profile = keep(new LiveProfile(home.gatewayConfig(), config.profile(), audit));
    var dispatch = new Dispatch(router, profile, Duration.ofSeconds(config.calls().replySeconds()));
    var workspaces =
        keep(
            new WorkspaceTools(
                store, new StoredSecrets(home), dispatch, config.memory(), base.clock()));
    chores.every(Housekeeping.PURGE, workspaces.memory()::sweep);
    Issuer issuer = Issuer.of(config.serve(), ports.mcp());
    Routes routes = base.routes(dispatch, workspaces, issuer);
    // Sharding pauses for 100 ms on its way up.
    var routable = router.probe().orTimeout(CLUSTER_LIMIT.toSeconds(), TimeUnit.SECONDS);
    HttpListener.load(node.system());
    routable.join();
    DeviceLinks links = base.serveDevices(ports, router, sightings);

    var mcp = new McpServer();
    node.share(mcp);
    router.connections().onResourceUpdate(mcp::resourceUpdated);
    OwnerDesk desk = base.desk(ports, router);
    owner = desk;
    keep(ControlPort.open(home, desk, routes, mcp));
    Sites sites = new SiteMap(base, router, routes, desk).mount(node.system(), issuer, ports.mcp());
    beforeServing.run();

    // Last, so that everything else is ready once /healthz answers.
    List<HttpListener> listeners = ports.listen(node.system(), mcp, routes, sites, stopping::get);
    if (config.cluster() != null) {
      Duration notice = Duration.ofSeconds(config.cluster().drainSeconds());
      keep(
          new Drain(
              node, mcp, ports.deviceSocket(), links, listeners, notice, dispatch.replyWithin()));
    }
    keep(mcp::stopListening);
    audit.note(AuditRecord.event("gateway_started", null, "version " + Version.CURRENT));
  }

  /** Adds a workspace for the owner who started this gateway, and says how that went. */
  public String register(OwnerRequest.AddWorkspace workspace) {
    try {
      return new WorkspaceDesk(requireNonNull(owner)).add(workspace).guidance();
    } catch (RuntimeException failure) {
      return "This repository was not made a workspace. " + Failures.problemOf(failure).render();
    }
  }

  public String mcpUrl() {
    return ports.mcpUrl();
  }

  /** A new link that signs the owner in to the dashboard. */
  public String signInLink() {
    return requireNonNull(owner).answer(new OwnerRequest.LinkToDashboard(), false).data();
  }

  /** Where it listens, by what for. */
  public Map<String, String> addresses() {
    return ports.addresses();
  }

  /** Returns only if the gateway loses its place in a cluster, and then says why. */
  public Problem awaitExpulsion() {
    return expelled.join();
  }

  private <T extends AutoCloseable> T keep(T part) {
    opened.push(part);
    return part;
  }

  @Override
  public void close() {
    stopping.set(true);
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        LOG.warn("A part of the gateway did not stop cleanly: {}", e.toString());
      }
    }
  }
}
