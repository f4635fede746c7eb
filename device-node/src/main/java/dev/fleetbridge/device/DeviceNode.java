package dev.fleetbridge.device;

import dev.fleetbridge.device.calls.CallDesk;
import dev.fleetbridge.device.calls.CallResults;
import dev.fleetbridge.device.calls.Capabilities;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.HealthCheck;
import dev.fleetbridge.device.calls.PassedOn;
import dev.fleetbridge.device.self.PolicyAdvice;
import dev.fleetbridge.device.self.SelfReport;
import dev.fleetbridge.device.self.SystemInfo;
import dev.fleetbridge.policy.AuditPolicy;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Health;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.ConfigWatch;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running device: its workers, and the ledger and audit log that outlast them. */
public final class DeviceNode implements LocalDevice, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DeviceNode.class);

  private final Wiring wiring;
  private final AuditLog audit;
  private final Capabilities capabilities;
  private final List<Capability<?>> ownCapabilities;
  private final SelfReport report;
  private final CallDesk desk;
  private final IdleTrim trim = new IdleTrim();
  private final HealthCheck health;
  private final String bootId = Handles.create("boot");
  private final List<Future<?>> timers = new CopyOnWriteArrayList<>();
  private volatile boolean reportsHealth;
  private volatile DeviceSettings settings;

  /** Null once the device is closed. */
  private @Nullable Workers workers;

  /** Starts the workers of some toolsets as children of the guardian. */
  public interface Wiring {
    List<Capability<?>> start(ActorContext<Void> guardian, DeviceSettings settings)
        throws IOException;
  }

  public static DeviceNode start(DeviceSettings settings, Wiring wiring) {
    AuditPolicy limits = settings.policy().audit();
    var audit =
        new AuditLog(
            settings.home().audit(),
            "device",
            limits.maxFileBytes(),
            limits.keepFiles(),
            Duration.ofHours(limits.keepHours()));
    DeviceNode node;
    try {
      node = new DeviceNode(settings, wiring, audit, Workers.start(settings, wiring));
    } catch (Refusal failure) {
      audit.close();
      throw failure;
    }
    try {
      node.capabilities.passedOn().ifPresent(PassedOn::awaitServers);
      return node;
    } catch (Refusal required) {
      node.close();
      throw required;
    }
  }

  private DeviceNode(DeviceSettings first, Wiring wiring, AuditLog audit, Workers started) {
    this.settings = first;
    this.wiring = wiring;
    this.audit = audit;
    var results = new CallResults();
    capabilities = new Capabilities();
    report = new SelfReport(() -> settings.policy(), capabilities);
    ownCapabilities = List.of(results, new SystemInfo(report), new PolicyAdvice(capabilities));

    desk = new CallDesk(first.name(), capabilities, results, audit, first.home().pauseMarker());
    employ(started, first);
    health = new HealthCheck(capabilities, Link.HEALTH_EVERY.minusSeconds(1));
    audit.note(AuditRecord.event("device_started", first.name(), "version " + Version.CURRENT));
  }

  @Override
  public Hello hello() {
    return Hello.newBuilder()
        .setProtocolVersion(Link.PROTOCOL_VERSION)
        .setBootId(bootId)
        .setOffer(report.offer())
        .build();
  }

  @Override
  public void receive(Frame frame) {
    trim.used();
    desk.receive(frame);
  }

  @Override
  public void replyOn(Link link) {
    desk.replyOn(link);
    if (reportsHealth) {
      link.send(healthFrame());
      announce();
    }
  }

  /** From now on, adopts the policy that {@code load} gives whenever its file has changed. */
  public DeviceNode following(Path file, Supplier<DevicePolicy> load) {
    timers.add(
        Pools.every(ConfigWatch.EVERY, new ConfigWatch(file, () -> reconfigure(load.get()))));
    return this;
  }

  /** Puts a changed policy in force, and tells the gateway what is offered now. It may block. */
  public synchronized void reconfigure(DevicePolicy policy) {
    if (workers == null) {
      return;
    }
    List<String> changed = settings.sectionsChangedIn(policy);
    var next =
        new DeviceSettings(settings.name(), policy, settings.home(), settings.installation());
    if (workers.canAdopt(changed)) {
      capabilities.reconfigure(policy);
      settings = next;
    } else {
      replace(workers, next);
    }
    announce();
    if (!changed.isEmpty()) {
      String sections = String.join(", ", changed);
      audit.note(AuditRecord.event("policy_changed", settings.name(), sections));
      LOG.info("Adopted the change to {} in device.yaml.", sections);
    }
  }

  /** Sandboxes, searches and the index were all made for the old policy, so none may outlive it. */
  private void replace(Workers old, DeviceSettings next) {
    desk.whileClosed(
        () -> {
          old.close();
          try {
            employ(Workers.start(next, wiring), next);
          } catch (Refusal unworkable) {
            employ(Workers.start(settings, wiring), settings);
            throw unworkable;
          } finally {
            health.forget();
          }
        });
  }

  private void employ(Workers started, DeviceSettings madeFor) {
    workers = started;
    settings = madeFor;
    capabilities.serve(
        madeFor.policy(),
        Stream.concat(started.capabilities().stream(), ownCapabilities.stream()).toList());
    capabilities
        .passedOn()
        .ifPresent(
            servers ->
                servers.begin(
                    this::announce,
                    update -> desk.tell(Frame.newBuilder().setResourceUpdate(update).build())));
  }

  /** One at a time, so that an older offer never follows a newer one. */
  private void announce() {
    synchronized (desk) {
      List<Upstream> servers = capabilities.passedOn().map(PassedOn::offer).orElse(List.of());
      desk.tell(
          Frame.newBuilder().setOffer(report.offer().toBuilder().addAllUpstreams(servers)).build());
    }
  }

  /** From now on, tells whichever gateway is connected how the workers are. */
  public DeviceNode reportingHealth() {
    reportsHealth = true;
    timers.add(Pools.every(Link.HEALTH_EVERY, this::tick));
    return this;
  }

  private Frame healthFrame() {
    return Frame.newBuilder()
        .setHealth(Health.newBuilder().setTrouble(desk.obstacle().orElseGet(health::next)))
        .build();
  }

  private void tick() {
    desk.tell(healthFrame());
    trim.tick();
  }

  /** The policy in force, a sentence a line. */
  public List<String> describe() {
    return report.policyLines();
  }

  public AuditLog audit() {
    return audit;
  }

  public Capabilities capabilities() {
    return capabilities;
  }

  @Override
  public synchronized void close() {
    timers.forEach(timer -> timer.cancel(false));
    if (workers != null) {
      workers.close();
      workers = null;
    }
    audit.close();
  }
}
