package dev.fleetbridge.bench.simulated;

import dev.fleetbridge.device.uplink.Enrolling;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.device.uplink.Uplink;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.ControlRequest;
import dev.fleetbridge.runtime.link.Link;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Simulated devices, each enrolled with a key of its own and dialling as a real one does. */
public final class SimulatedFleet implements AutoCloseable {
  public static final String ANSWER = "simulated answer";

  private final Path folder;
  private final Home gateway;
  private final AuditLog audit;
  private final LongAdder answered = new LongAdder();
  private final List<SimulatedDevice> devices = new CopyOnWriteArrayList<>();
  private final ExecutorService uplinks = Executors.newVirtualThreadPerTaskExecutor();
  private final ScheduledExecutorService health = Executors.newSingleThreadScheduledExecutor();

  public SimulatedFleet(Path folder, Path gatewayHome) {
    this.folder = folder;
    gateway = new Home(gatewayHome);
    audit = new AuditLog(folder, "devices", 1L << 30, 2, Duration.ZERO);
    long period = Link.HEALTH_EVERY.toMillis();
    var _ =
        health.scheduleAtFixedRate(
            () -> devices.forEach(SimulatedDevice::reportHealth),
            period,
            period,
            TimeUnit.MILLISECONDS);
  }

  public void growTo(int size) throws IOException, GeneralSecurityException {
    while (devices.size() < size) {
      String name = "device" + devices.size();
      var home = new Home(folder.resolve(name));
      Files.createDirectories(home.run());
      Identity identity = Enrolling.enrol(invite(name), null, home);
      var device = new SimulatedDevice(answered);
      devices.add(device);
      var _ = uplinks.submit(new Uplink(identity, device, null, audit, home)::run);
    }
  }

  /** How many calls have reached a device. */
  public long answered() {
    return answered.sum();
  }

  /** What `fleetbridge invite` does, without a process for each. */
  private Invite invite(String name) throws IOException {
    ControlAddress control = ControlAddress.find(gateway).orElseThrow();
    String terms = Json.tree(Map.of("scopes", Scope.DEFAULTS, "labels", Map.of())).toString();
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), control.port())) {
      new ControlRequest(
              ControlRequest.Kind.OWNER,
              control.ownerSecret(),
              false,
              "InviteDevice",
              Map.of("name", name, "terms", terms))
          .write(socket.getOutputStream());
      ControlAnswer answer = ControlAnswer.read(socket.getInputStream());
      if (!answer.ok()) {
        throw new IOException(answer.guidance());
      }
      return Invite.decode(answer.data());
    }
  }

  @Override
  public void close() {
    health.shutdownNow();
    uplinks.shutdownNow();
    audit.close();
  }
}
