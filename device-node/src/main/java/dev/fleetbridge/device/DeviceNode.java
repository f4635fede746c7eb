package dev.fleetbridge.device;

import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.device.calls.CallDesk;
import dev.fleetbridge.device.calls.CallResults;
import dev.fleetbridge.device.calls.Capabilities;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.HealthCheck;
import dev.fleetbridge.device.self.PolicyAdvice;
import dev.fleetbridge.device.self.SelfReport;
import dev.fleetbridge.device.self.SystemInfo;
import dev.fleetbridge.policy.AuditPolicy;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Health;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.pekko.Done;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** A running device: one local actor system whose guardian owns every worker. */
public final class DeviceNode implements LocalDevice, AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private final ActorSystem<Void> system;
  private final AuditLog audit;
  private final Capabilities capabilities;
  private final SelfReport report;
  private final CallDesk desk;
  private final IdleTrim trim = new IdleTrim();
  private final HealthCheck health;
  private volatile boolean reportsHealth;
  private final String bootId = Handles.create("boot");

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
    var started = new CompletableFuture<List<Capability<?>>>();
    Behavior<Void> guardian =
        Behaviors.setup(
            context -> {
              try {
                started.complete(wiring.start(context, settings));
                return Behaviors.empty();
              } catch (Throwable failure) {
                started.completeExceptionally(failure);
                return Behaviors.stopped();
              }
            });
    var system = ActorSystem.create(guardian, "device", ConfigFactory.load("fleetbridge-device"));
    try {
      return new DeviceNode(system, settings, audit, started.join());
    } catch (CompletionException failure) {
      audit.close();
      throw new Refusal(Failures.problemOf(failure));
    }
  }

  private DeviceNode(
      ActorSystem<Void> system,
      DeviceSettings settings,
      AuditLog audit,
      List<Capability<?>> workers) {
    this.system = system;
    this.audit = audit;
    Profile profile = settings.policy().profile();
    var results = new CallResults();
    capabilities = new Capabilities(profile);
    report = new SelfReport(settings.policy(), capabilities);
    workers.forEach(capabilities::add);
    capabilities.add(results);
    capabilities.add(new SystemInfo(report));
    capabilities.add(new PolicyAdvice(capabilities));
    desk =
        new CallDesk(
            settings.name(), profile, capabilities, results, audit, settings.home().pauseMarker());
    health = new HealthCheck(capabilities, Link.HEALTH_EVERY.minusSeconds(1));
    audit.note(AuditRecord.event("device_started", settings.name(), "version " + Version.CURRENT));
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
    system
        .scheduler()
        .scheduleWithFixedDelay(
            PolicyWatch.EVERY,
            PolicyWatch.EVERY,
            new PolicyWatch(file, () -> reconfigure(load.get())),
            system.executionContext());
    return this;
  }

  /**
   * Gives the workers a changed policy, and tells the gateway what is offered now. It may block.
   */
  public void reconfigure(DevicePolicy policy) {
    capabilities.reconfigure(policy);
    announce();
  }

  /** One at a time, so that an older offer never follows a newer one. */
  private synchronized void announce() {
    desk.tell(Frame.newBuilder().setOffer(report.offer()).build());
  }

  /** From now on, tells whichever gateway is connected how the workers are. */
  public DeviceNode reportingHealth() {
    reportsHealth = true;
    system
        .scheduler()
        .scheduleWithFixedDelay(
            Link.HEALTH_EVERY, Link.HEALTH_EVERY, this::tick, system.executionContext());
    return this;
  }

  private Frame healthFrame() {
    return Frame.newBuilder()
        .setHealth(Health.newBuilder().setTrouble(desk.obstacle().orElse(health.next())))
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
  public void close() {
    system.terminate();
    system
        .getWhenTerminated()
        .toCompletableFuture()
        .completeOnTimeout(Done.done(), STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
    audit.close();
  }
}
