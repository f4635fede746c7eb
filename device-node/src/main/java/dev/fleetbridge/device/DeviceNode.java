package dev.fleetbridge.device;

import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.device.calls.CallDesk;
import dev.fleetbridge.device.calls.CallResults;
import dev.fleetbridge.device.calls.Capabilities;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.policy.AuditPolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.Done;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** A running device: one local actor system whose guardian owns every worker. */
public final class DeviceNode implements AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private final ActorSystem<Void> system;
  private final DeviceSettings settings;
  private final AuditLog audit;
  private final Capabilities capabilities;
  private final CallDesk desk;
  private final String bootId = Handles.create("boot");

  /** Starts the workers of some toolsets as children of the guardian. */
  public interface Wiring {
    List<Capability<?>> start(ActorContext<Void> guardian, DeviceSettings settings)
        throws IOException;
  }

  public static DeviceNode start(DeviceSettings settings, Wiring wiring) {
    AuditPolicy limits = settings.policy().audit();
    var audit =
        new AuditLog(settings.home().audit(), "device", limits.maxFileBytes(), limits.keepFiles());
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
    this.settings = settings;
    this.audit = audit;
    var results = new CallResults();
    var all = new ArrayList<>(workers);
    all.add(results);
    Profile profile = settings.policy().profile();
    capabilities = new Capabilities(all, profile);
    desk =
        new CallDesk(
            settings.name(), profile, capabilities, results, audit, settings.home().pauseMarker());
    audit.note(AuditRecord.event("device_started", settings.name(), "version " + Version.CURRENT));
  }

  public CallDesk desk() {
    return desk;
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
