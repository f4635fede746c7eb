package dev.fleetbridge.device;

import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Failures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.Done;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** One actor system whose guardian owns every worker, all made for one policy. */
record Workers(ActorSystem<Void> system, List<Capability<?>> capabilities)
    implements AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  static Workers start(DeviceSettings settings, DeviceNode.Wiring wiring) {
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
      return new Workers(system, started.join());
    } catch (CompletionException failure) {
      new Workers(system, List.of()).close();
      throw new Refusal(Failures.problemOf(failure));
    }
  }

  /** Whether they can go on although these sections of device.yaml have changed. */
  boolean canAdopt(List<String> sections) {
    return sections.stream()
        .allMatch(
            section ->
                DevicePolicy.READ_AT_START.contains(section)
                    || capabilities.stream().anyMatch(worker -> worker.adopts().contains(section)));
  }

  @Override
  public void close() {
    system.terminate();
    system
        .getWhenTerminated()
        .toCompletableFuture()
        .completeOnTimeout(Done.done(), STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
    capabilities.forEach(Capability::retire);
  }
}
