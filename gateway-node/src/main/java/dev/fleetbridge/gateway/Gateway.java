package dev.fleetbridge.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.cluster.ClusterConfig;
import dev.fleetbridge.gateway.cluster.ClusterMember;
import dev.fleetbridge.gateway.cluster.ClusterOfOne;
import dev.fleetbridge.gateway.cluster.Node;
import dev.fleetbridge.gateway.dashboard.Dashboard;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.enrollment.Certificates;
import dev.fleetbridge.gateway.enrollment.DeviceTls;
import dev.fleetbridge.gateway.enrollment.Enrollment;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.http.Sites;
import dev.fleetbridge.gateway.links.DeviceLinks;
import dev.fleetbridge.gateway.links.DevicePort;
import dev.fleetbridge.gateway.links.Downloads;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.links.Sightings;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.metrics.MetricsSite;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.web.AuthorizationServer;
import dev.fleetbridge.gateway.owner.ControlPort;
import dev.fleetbridge.gateway.owner.JoinSite;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.gateway.owner.Standing;
import dev.fleetbridge.gateway.owner.WorkspaceDesk;
import dev.fleetbridge.gateway.rest.RestSite;
import dev.fleetbridge.gateway.rest.SigningKeys;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Gateways;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.workspaces.WorkspaceTools;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.ConfigWatch;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.io.IOException;
import java.net.ServerSocket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. {@link #assemble} shows how its parts fit together. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final Duration CLUSTER_LIMIT = Duration.ofSeconds(60);

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final Map<String, String> addresses = new LinkedHashMap<>();
  private final CompletableFuture<Problem> expelled = new CompletableFuture<>();
  private final AtomicBoolean stopping = new AtomicBoolean();

  private @Nullable OwnerDesk owner;

  private @Nullable WorkspaceDesk workspaceDesk;

  private Gateway() {}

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
    var gateway = new Gateway();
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
    ControlAddress.withdraw(home);
    int mcpPort = claimMcpPort(config.serve());
    ServerSocket deviceSocket = keep(bindDevicePort(config.devices()));
    String deviceAddress = Listeners.address(config.devices().host(), deviceSocket.getLocalPort());
    AuditLog audit = keep(config.openAudit(home));
    CompletableFuture<Node> startingNode = startNode(home, config.cluster());
    Store store = keep(config.openStore(home));

    Optional<LocalDevice> local = starting.map(CompletableFuture::join);
    Optional<Offer> offer = local.map(device -> device.hello().getOffer());
    // The device that a member of a cluster hosts is in the store, where the others see it.
    var directory =
        new Directory(
            store,
            offer.filter(_ -> config.cluster() == null).map(Device::local).stream().toList());
    Authorities authorities = Authorities.open(home, store, directory, InstantSource.system());
    var certificates =
        new Certificates(
            authorities,
            Duration.ofSeconds(config.devices().certificateSeconds()),
            InstantSource.system());
    var deviceTls = new DeviceTls(authorities);
    var approvals = new Approvals(store, InstantSource.system());
    var devices = new Devices(store);
    var sightings = keep(new Sightings(devices));
    Housekeeping chores = keep(Housekeeping.start(directory, approvals, sightings));

    Node node = keep(startingNode.join());
    var _ = node.expelled().thenAccept(expelled::complete);
    node.join(store, deviceAddress, offer);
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
            followProfile(home, config, audit),
            Duration.ofSeconds(config.calls().replySeconds()));
    var workspaces =
        keep(new WorkspaceTools(store, dispatch, config.memory(), InstantSource.system()));
    chores.every(Housekeeping.PURGE, workspaces.memory()::sweep);
    Issuer issuer = Issuer.of(config.serve(), mcpPort);
    var routes =
        new Routes(
            directory,
            new CallPipeline(directory, dispatch, approvals, audit, workspaces),
            audit,
            config.filesDevice(),
            new GrantCallers(
                config.oauth().enabled(), issuer, config.oauth().caps(), InstantSource.system()));
    router.probe().orTimeout(CLUSTER_LIMIT.toSeconds(), TimeUnit.SECONDS).join();

    var links =
        new DeviceLinks(directory, devices, sightings, router.connections(), certificates, audit);
    directory.watch(links::closeRevoked);
    var enrollment =
        new Enrollment(certificates, devices, directory, audit, InstantSource.system());
    DevicePort.serve(deviceSocket, deviceTls, enrollment, links, new Downloads(home), audit);

    var mcp = new McpServer();
    node.share(mcp);
    router.connections().onResourceUpdate(mcp::resourceUpdated);
    describe(config, mcpPort, deviceAddress);
    var standing =
        new Standing(
            home,
            mcpUrl(),
            config.devices().host(),
            deviceSocket.getLocalPort(),
            Duration.ofSeconds(config.devices().inviteSeconds()),
            router.presence());
    var desk =
        new OwnerDesk(store, directory, authorities, audit, standing, InstantSource.system());
    workspaceDesk = new WorkspaceDesk(desk);
    keep(ControlPort.open(home, desk, routes, mcp));

    var sites = new Sites(node.system());
    sites.mount(
        List.of("/", Dashboard.PATH),
        Dashboard.MAX_BODY_BYTES,
        () -> new Dashboard(home, desk, routes.pipeline(), node.system()));
    sites.mount(List.of(Joining.ASK_PATH), JoinSite.MAX_BODY_BYTES, () -> new JoinSite(desk));
    owner = desk;
    sites.mount(
        List.of(Grant.Route.METRICS.path()),
        0,
        () -> new MetricsSite(routes, router.presence(), approvals));
    sites.mount(
        List.of(RestSite.ROOT),
        Limits.MESSAGE_BYTES,
        () ->
            new RestSite(
                routes, new SigningKeys(authorities.fleetKey()), store, InstantSource.system()));
    if (config.oauth().enabled()) {
      Duration spread = config.cluster() == null ? Duration.ZERO : Directory.STALE;
      new AuthorizationServer(
              config.oauth(), issuer, store, directory, audit, spread, InstantSource.system())
          .mountOn(sites, config.serve(), mcpPort);
    }
    beforeServing.run();
    // Last, so that everything else is ready once /healthz answers.
    List<HttpListener> listeners = listen(node.system(), config, mcpPort, mcp, routes, sites);
    ClusterConfig cluster = config.cluster();
    if (cluster != null) {
      keep(
          new Drain(
              node,
              mcp,
              deviceSocket,
              links,
              listeners,
              Duration.ofSeconds(cluster.drainSeconds()),
              dispatch.replyWithin()));
    }
    keep(mcp::stopListening);
    audit.note(AuditRecord.event("gateway_started", null, "version " + Version.CURRENT));
  }

  /** The one key of gateway.yaml that is policy, and so holds without a restart. */
  private Supplier<Profile> followProfile(Home home, GatewayConfig config, AuditLog audit) {
    var inForce = new AtomicReference<>(config.profile());
    Runnable reload =
        () -> {
          Profile saved = ConfigFiles.load(home.gatewayConfig(), GatewayConfig.class).profile();
          if (inForce.getAndSet(saved) != saved) {
            audit.note(AuditRecord.event("policy_changed", null, "profile " + Names.of(saved)));
            LOG.info("The gateway's profile is now {}.", Names.of(saved));
          }
        };
    Future<?> watch = Pools.every(ConfigWatch.EVERY, new ConfigWatch(home.gatewayConfig(), reload));
    keep(() -> watch.cancel(false));
    return inForce::get;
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

  private List<HttpListener> listen(
      ActorSystem<?> system,
      GatewayConfig config,
      int mcpPort,
      McpServer mcp,
      Routes routes,
      Sites sites) {
    var pathsByPort = new LinkedHashMap<Integer, Map<String, Grant.Route>>();
    pathsByPort
        .computeIfAbsent(
            requireNonNullElse(config.filesRoute().port(), mcpPort), _ -> new HashMap<>())
        .put("/mcp/files", Grant.Route.FILES);
    pathsByPort.computeIfAbsent(mcpPort, _ -> new HashMap<>()).put("/mcp", Grant.Route.COMPUTER);
    return pathsByPort.entrySet().stream()
        .map(
            port ->
                HttpListener.bind(
                    system,
                    config.serve(),
                    port.getKey(),
                    mcp,
                    routes,
                    port.getValue(),
                    port.getKey() == mcpPort ? sites : new Sites(system),
                    stopping::get))
        .toList();
  }

  private void describe(GatewayConfig config, int mcpPort, String deviceAddress) {
    String url =
        HttpListener.scheme(config.serve()) + "://" + HttpListener.hostInUrl(config.serve());
    addresses.put("MCP", url + ":" + mcpPort + "/mcp");
    addresses.put(
        "files route",
        url + ":" + requireNonNullElse(config.filesRoute().port(), mcpPort) + "/mcp/files");
    if (config.serve().publicUrl() != null) {
      addresses.put("remote MCP", config.serve().publicUrl() + "/mcp");
    }
    addresses.put("devices dial", deviceAddress);
    if (config.cluster() != null) {
      addresses.put("gateways dial", config.cluster().address());
    }
  }

  /** Adds a workspace for the owner who started this gateway, and says how that went. */
  public String register(OwnerRequest.AddWorkspace workspace) {
    try {
      return requireNonNull(workspaceDesk).add(workspace).guidance();
    } catch (RuntimeException failure) {
      return "This repository was not made a workspace. " + Failures.problemOf(failure).render();
    }
  }

  public String mcpUrl() {
    return requireNonNull(addresses.get("MCP"));
  }

  /** A new link that signs the owner in to the dashboard. */
  public String signInLink() {
    return requireNonNull(owner).answer(new OwnerRequest.LinkToDashboard(), false).data();
  }

  /** Where it listens, by what for. */
  public Map<String, String> addresses() {
    return Collections.unmodifiableMap(addresses);
  }

  /** Returns only if the gateway loses its place in a cluster, and then says why. */
  public Problem awaitExpulsion() {
    return expelled.join();
  }

  /** Finds a busy port before the slow part of start-up, and turns port 0 into a real one. */
  private static int claimMcpPort(GatewayConfig.Serve serve) throws IOException {
    try (ServerSocket trial =
        Listeners.bind(HttpListener.addressOf(serve), serve.port(), "--port")) {
      return trial.getLocalPort();
    }
  }

  private static ServerSocket bindDevicePort(GatewayConfig.Devices devices) throws IOException {
    return Listeners.bind(
        Listeners.toBind(devices.host(), devices.bind(), "devices.bind"),
        devices.port(),
        "--device-port");
  }

  private static CompletableFuture<Node> startNode(Home home, @Nullable ClusterConfig cluster) {
    var node = new CompletableFuture<Node>();
    Pools.daemons("cluster-start")
        .newThread(
            () -> {
              try {
                node.complete(
                    cluster == null ? ClusterOfOne.start() : ClusterMember.start(home, cluster));
              } catch (Throwable failure) {
                node.completeExceptionally(failure);
              }
            })
        .start();
    return node;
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
