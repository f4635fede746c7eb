package dev.fleetbridge.device.upstream;

import dev.fleetbridge.device.upstream.catalog.Catalog;
import dev.fleetbridge.device.upstream.catalog.Lists;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.upstream.ServerPolicy;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.jspecify.annotations.Nullable;

/**
 * One upstream server as the rest of the device sees it: a way to its actor, and its latest state.
 */
final class Server {
  private static final int MAX_NOTES = 5;

  private final Connector connector;
  private final DevicePolicy device;
  private final Breaker breaker;
  private final Runnable changed;
  private final CompletableFuture<ActorRef<ServerActor.Command>> actor = new CompletableFuture<>();
  private final CompletableFuture<Void> tried = new CompletableFuture<>();
  private volatile @Nullable Catalog catalog;
  private volatile Lists listed = Lists.NONE;
  private boolean stopped;

  /** {@code changed} must not block. */
  Server(Connector connector, DevicePolicy device, Runnable changed) {
    this.connector = connector;
    this.device = device;
    this.changed = changed;
    breaker =
        new Breaker(Duration.ofMillis(recipe().policy().failureCooldownMs()), System::nanoTime);
  }

  Recipe recipe() {
    return connector.recipe();
  }

  void spawn(ActorContext<?> parent, Consumer<ResourceUpdate> updates) {
    actor.complete(parent.spawnAnonymous(ServerActor.create(this, connector, breaker, updates)));
  }

  void submit(Flight flight) {
    // Under the lock, so that no call follows the Stop into the mailbox and goes unanswered.
    synchronized (this) {
      if (!stopped) {
        var _ = actor.thenAccept(ref -> ref.tell(new ServerActor.Submit(flight)));
        return;
      }
    }
    flight.fail(ServerActor.stopped(recipe().name()));
  }

  synchronized void stop() {
    stopped = true;
    var _ = actor.thenAccept(ref -> ref.tell(new ServerActor.Stop()));
  }

  void answered() {
    breaker.worked();
  }

  /** Empty until it has listed its tools once. */
  Optional<Catalog> catalog() {
    return Optional.ofNullable(catalog);
  }

  /** Completes once the first attempt to list its tools has ended, either way. */
  CompletableFuture<Void> tried() {
    return tried;
  }

  /** Keeps the tools listed while the same program restarts with another secret or policy. */
  void succeed(Server earlier) {
    ServerPolicy mine = recipe().policy();
    ServerPolicy theirs = earlier.recipe().policy();
    if (earlier.catalog != null
        && Objects.equals(mine.command(), theirs.command())
        && mine.args().equals(theirs.args())
        && Objects.equals(mine.url(), theirs.url())) {
      publish(earlier.listed);
    }
  }

  void publish(Lists lists) {
    listed = lists;
    Catalog latest = Catalog.of(recipe().name(), recipe().policy(), device, lists);
    if (!latest.equals(catalog)) {
      catalog = latest;
      changed.run();
    }
  }

  Optional<Problem> trouble() {
    return breaker.trouble();
  }

  List<String> describe() {
    String name = recipe().name();
    var lines = new ArrayList<String>();
    trouble().ifPresent(problem -> lines.add(problem.message() + " " + problem.remedy()));
    catalog()
        .ifPresent(
            known -> {
              lines.add(
                  "The upstream server %s offers %d tools.".formatted(name, known.tools().size()));
              known.setAside().stream()
                  .limit(MAX_NOTES)
                  .forEach(note -> lines.add(name + ": " + note));
            });
    return lines.isEmpty() ? List.of("The upstream server " + name + " is starting.") : lines;
  }
}
