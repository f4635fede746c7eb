package dev.fleetbridge.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.enrollment.Certificates;
import dev.fleetbridge.gateway.enrollment.DeviceTls;
import dev.fleetbridge.gateway.enrollment.Enrollment;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.links.DeviceLinks;
import dev.fleetbridge.gateway.links.DevicePort;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.owner.ControlPort;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.Standing;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.ClusterOfOne;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorSystem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. {@link #assemble} shows how its parts fit together. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final Duration CLUSTER_LIMIT = Duration.ofSeconds(60);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final Map<String, String> addresses = new LinkedHashMap<>();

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
    AuditLog audit = keep(config.openAudit(home));
    CompletableFuture<DeviceRouter> cluster =
        CompletableFuture.supplyAsync(
            Gateway::startCluster, task -> Pools.daemons("cluster-start").newThread(task).start());
    Store store = keep(Store.open(home));

    Optional<LocalDevice> local = starting.map(CompletableFuture::join);
    var directory =
        new Directory(
            store, local.map(device -> Device.local(device.hello().getOffer())).stream().toList());
    Authorities authorities = Authorities.open(home, store, directory, InstantSource.system());
    var certificates =
        new Certificates(
            authorities,
            Duration.ofSeconds(config.devices().certificateSeconds()),
            InstantSource.system());
    var deviceTls = new DeviceTls(authorities);
    var approvals = new Approvals(store, InstantSource.system());
    keep(Housekeeping.start(directory, approvals));

    DeviceRouter router = cluster.join();
    ActorSystem<?> system = router.system();
    keep(() -> stop(system));
    local.ifPresent(device -> router.host(Device.LOCAL, device));
    var dispatch =
        new Dispatch(router, config.profile(), Duration.ofSeconds(config.calls().replySeconds()));
    var routes =
        new Routes(
            directory,
            new CallPipeline(directory, dispatch, approvals, audit),
            audit,
            config.filesRoute().device());
    router.probe(Device.LOCAL).orTimeout(CLUSTER_LIMIT.toSeconds(), TimeUnit.SECONDS).join();

    var devices = new Devices(store);
    var links = new DeviceLinks(directory, devices, router, certificates, audit);
    directory.watch(links::closeRevoked);
    keep(
        DevicePort.serve(
            deviceSocket,
            deviceTls,
            new Enrollment(certificates, devices, directory, audit, InstantSource.system()),
            links,
            audit));

    var mcp = new McpServer();
    String url =
        HttpListener.scheme(config.serve()) + "://" + HttpListener.hostInUrl(config.serve());
    Integer filesPort = config.filesRoute().port();
    addresses.put("MCP", url + ":" + mcpPort + "/mcp");
    addresses.put("files route", url + ":" + requireNonNullElse(filesPort, mcpPort) + "/mcp/files");
    addresses.put("devices dial", config.devices().host() + ":" + deviceSocket.getLocalPort());
    var standing =
        new Standing(
            mcpUrl(),
            config.devices().host(),
            deviceSocket.getLocalPort(),
            Duration.ofSeconds(config.devices().inviteSeconds()),
            router.presence());
    keep(
        ControlPort.open(
            home,
            new OwnerDesk(store, directory, authorities, audit, standing, InstantSource.system()),
            routes,
            mcp));

    beforeServing.run();
    // Last, so that everything else is ready once /healthz answers.
    var paths =
        new HashMap<>(Map.of("/mcp", Grant.Route.COMPUTER, "/mcp/files", Grant.Route.FILES));
    if (filesPort != null) {
      HttpListener.bind(
          system,
          config.serve(),
          filesPort,
          mcp,
          routes,
          Map.of("/mcp/files", paths.remove("/mcp/files")));
    }
    HttpListener.bind(system, config.serve(), mcpPort, mcp, routes, paths);
    audit.note(AuditRecord.event("gateway_started", null, "version " + Version.CURRENT));
  }

  public String mcpUrl() {
    return requireNonNull(addresses.get("MCP"));
  }

  /** Where it listens, by what for. */
  public Map<String, String> addresses() {
    return Collections.unmodifiableMap(addresses);
  }

  /** Finds a busy port before the slow part of start-up, and turns port 0 into a real one. */
  private static int claimMcpPort(GatewayConfig.Serve serve) throws IOException {
    try (ServerSocket trial =
        Listeners.bind(HttpListener.addressOf(serve), serve.port(), "--port")) {
      return trial.getLocalPort();
    }
  }

  private static ServerSocket bindDevicePort(GatewayConfig.Devices devices) throws IOException {
    InetAddress address =
        devices.bind() == null
            ? Listeners.reachableAs(devices.host())
            : Listeners.resolve(devices.bind(), "devices.bind");
    return Listeners.bind(address, devices.port(), "--device-port");
  }

  private static DeviceRouter startCluster() {
    return new DeviceRouter(ClusterOfOne.start());
  }

  private static void stop(ActorSystem<?> system) {
    system.terminate();
    system
        .getWhenTerminated()
        .toCompletableFuture()
        .orTimeout(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  private <T extends AutoCloseable> T keep(T part) {
    opened.push(part);
    return part;
  }

  @Override
  public void close() {
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        LOG.warn("A part of the gateway did not stop cleanly: {}", e.toString());
      }
    }
  }
}
