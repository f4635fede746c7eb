package dev.fleetbridge.gateway;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.cluster.ClusterConfig;
import dev.fleetbridge.gateway.cluster.Node;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.enrollment.Certificates;
import dev.fleetbridge.gateway.enrollment.DeviceTls;
import dev.fleetbridge.gateway.enrollment.Enrollment;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.http.Sites;
import dev.fleetbridge.gateway.links.DeviceLinks;
import dev.fleetbridge.gateway.links.DevicePort;
import dev.fleetbridge.gateway.links.Downloads;
import dev.fleetbridge.gateway.links.Sightings;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.owner.ControlPort;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.gateway.owner.Standing;
import dev.fleetbridge.gateway.owner.WorkspaceDesk;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Gateways;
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
import java.time.Instant;
import java.time.InstantSource;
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
    InstantSource clock = InstantSource.system();
    AuditLog audit = keep(config.openAudit(home));
    CompletableFuture<Node> startingNode = Node.start(home, config.cluster());
    Store store = keep(config.openStore(home));

    Optional<LocalDevice> local = starting.map(CompletableFuture::join);
    Optional<Offer> offer = local.map(device -> device.hello().getOffer());
    // The device that a member of a cluster hosts is in the store, where the others see it.
    var directory =
        new Directory(
            store,
            offer.filter(_ -> config.cluster() == null).map(Device::local).stream().toList());
    Authorities authorities = Authorities.open(home, store, directory, clock);
    var certificates =
        new Certificates(
            authorities, Duration.ofSeconds(config.devices().certificateSeconds()), clock);
    var deviceTls = new DeviceTls(authorities);
    var approvals = new Approvals(store, clock);
    var devices = new Devices(store);
    var sightings = keep(new Sightings(devices));
    Housekeeping chores = keep(Housekeeping.start(directory, approvals, sightings));

    Node node = keep(startingNode.join());
    var _ = node.expelled().thenAccept(expelled::complete);
    node.join(store, ports.deviceAddress(), offer);
    DeviceRouter router = keep(node.router());
    local.ifPresent(
        device ->
            router
                .connections()
                .host(
                    config.hostedDevice(),
                    device,
                    latest -> recordHosted(latest, config, store, directory)));
    var dispatch =
        new Dispatch(
            router,
            keep(new LiveProfile(home.gatewayConfig(), config.profile(), audit)),
            Duration.ofSeconds(config.calls().replySeconds()));
    var workspaces =
        keep(new WorkspaceTools(store, new StoredSecrets(home), dispatch, config.memory(), clock));
    chores.every(Housekeeping.PURGE, workspaces.memory()::sweep);
    Issuer issuer = Issuer.of(config.serve(), ports.mcp());
    var routes =
        new Routes(
            directory,
            new CallPipeline(directory, dispatch, approvals, audit, workspaces),
            audit,
            config.filesDevice(),
            new GrantCallers(config.oauth().enabled(), issuer, config.oauth().caps(), clock));
    router.probe().orTimeout(CLUSTER_LIMIT.toSeconds(), TimeUnit.SECONDS).join();

    var links =
        new DeviceLinks(directory, devices, sightings, router.connections(), certificates, audit);
    directory.watch(links::closeRevoked);
    var enrollment = new Enrollment(certificates, devices, directory, audit, clock);
    DevicePort.serve(
        ports.deviceSocket(), deviceTls, enrollment, links, new Downloads(home), audit);

    var mcp = new McpServer();
    node.share(mcp);
    router.connections().onResourceUpdate(mcp::resourceUpdated);
    var standing =
        new Standing(
            home,
            mcpUrl(),
            config.devices().host(),
            ports.deviceSocket().getLocalPort(),
            Duration.ofSeconds(config.devices().inviteSeconds()),
            router.presence());
    var desk = new OwnerDesk(store, directory, authorities, audit, standing, clock);
    owner = desk;
    keep(ControlPort.open(home, desk, routes, mcp));

    Sites sites =
        new SiteMap(
                home, config, store, directory, audit, authorities, approvals, router, routes, desk)
            .mount(node.system(), issuer, ports.mcp());
    beforeServing.run();
    // Last, so that everything else is ready once /healthz answers.
    List<HttpListener> listeners = ports.listen(node.system(), mcp, routes, sites, stopping::get);
    ClusterConfig cluster = config.cluster();
    if (cluster != null) {
      keep(
          new Drain(
              node,
              mcp,
              ports.deviceSocket(),
              links,
              listeners,
              Duration.ofSeconds(cluster.drainSeconds()),
              dispatch.replyWithin()));
    }
    keep(mcp::stopListening);
    audit.note(AuditRecord.event("gateway_started", null, "version " + Version.CURRENT));
  }

  private static void recordHosted(
      Offer offer, GatewayConfig config, Store store, Directory directory) {
    if (config.cluster() == null) {
      directory.rehost(Device.local(offer));
    } else {
      new Gateways(store).host(config.hostedDevice(), offer, Instant.now());
      directory.confirmed();
    }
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
