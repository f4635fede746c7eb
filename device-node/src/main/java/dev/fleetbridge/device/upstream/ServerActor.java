package dev.fleetbridge.device.upstream;

import dev.fleetbridge.device.upstream.catalog.Lists;
import dev.fleetbridge.device.upstream.transport.Troubles;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.runtime.Failures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.PreRestart;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns one server's connections, its queue of calls, and what is known of its lists. */
final class ServerActor {
  private static final Logger LOG = LoggerFactory.getLogger(ServerActor.class);
  private static final int MAX_WAITING = 512;
  private static final Duration SWEEP_EVERY = Duration.ofMillis(500);

  /** An HTTP server changes by itself, and cannot say so while nobody is connected. */
  private static final Duration LIST_HTTP_EVERY = Duration.ofMinutes(5);

  sealed interface Command {}

  record Submit(Flight flight) implements Command {}

  record Stop() implements Command {}

  private record RoundEnded(Pool.Slot slot) implements Command {}

  private record Discover() implements Command {}

  private record Discovered(Lists lists) implements Command {}

  private record Undiscovered(Problem problem) implements Command {}

  private record Relisted(Connection connection, Lists lists) implements Command {}

  private record Sweep() implements Command {}

  private final ActorContext<Command> context;
  private final ActorRef<Command> self;
  private final TimerScheduler<Command> timers;
  private final Server server;
  private final Connector connector;
  private final Breaker breaker;
  private final Pool pool;
  private final Deque<Flight> waiting = new ArrayDeque<>();

  private final Map<Connection, Lists> privateLists = new LinkedHashMap<>();
  private Lists known = Lists.NONE;
  private Lists sharedLists = Lists.NONE;

  static Behavior<Command> create(
      Server server, Connector connector, Breaker breaker, Consumer<ResourceUpdate> updates) {
    return Behaviors.supervise(
            Behaviors.<Command>setup(
                context ->
                    Behaviors.withTimers(
                        timers ->
                            new ServerActor(context, timers, server, connector, breaker, updates)
                                .serving())))
        .onFailure(
            SupervisorStrategy.restartWithBackoff(
                Duration.ofMillis(100), Duration.ofSeconds(10), 0.2));
  }

  static Problem stopped(String server) {
    return Troubles.unavailable(server, "was stopped or reconfigured, so nothing ran.");
  }

  private ServerActor(
      ActorContext<Command> context,
      TimerScheduler<Command> timers,
      Server server,
      Connector connector,
      Breaker breaker,
      Consumer<ResourceUpdate> updates) {
    this.context = context;
    this.timers = timers;
    this.server = server;
    this.connector = connector;
    this.breaker = breaker;
    self = context.getSelf();
    pool =
        new Pool(
            connector,
            breaker,
            new Connection.Events() {
              @Override
              public void listed(Connection connection, Lists lists) {
                self.tell(new Relisted(connection, lists));
              }

              @Override
              public void updated(ResourceUpdate update) {
                updates.accept(update);
              }
            });
  }

  private Behavior<Command> serving() {
    discover();
    return Behaviors.receive(Command.class)
        .onAnyMessage(this::handle)
        .onSignal(PreRestart.class, _ -> release())
        .onSignal(PostStop.class, _ -> release())
        .build();
  }

  private Behavior<Command> handle(Command command) {
    switch (command) {
      case Submit(Flight flight) -> enqueue(flight);
      case RoundEnded(Pool.Slot slot) -> slot.release();
      case Discover _ -> discover();
      case Discovered(Lists lists) -> discovered(lists);
      case Undiscovered(Problem problem) -> undiscovered(problem);
      case Relisted(Connection connection, Lists lists) -> relisted(connection, lists);
      case Sweep _ -> sweep();
      case Stop _ -> {
        return Behaviors.stopped();
      }
    }
    while (!waiting.isEmpty() && pool.rounds() < server.recipe().policy().maxConcurrency()) {
      start(waiting.removeFirst());
    }
    return Behaviors.same();
  }

  private void enqueue(Flight flight) {
    if (waiting.size() >= MAX_WAITING) {
      flight.fail(busy());
      return;
    }
    waiting.addLast(flight);
    if (!timers.isTimerActive(Sweep.class)) {
      timers.startTimerWithFixedDelay(Sweep.class, new Sweep(), SWEEP_EVERY);
    }
  }

  private void start(Flight flight) {
    Pool.Slot slot;
    try {
      slot = pool.take(connector.seatOf(flight.dialogue()));
    } catch (Refusal refused) {
      flight.fail(refused.problem());
      return;
    }
    if (!flight.admit(() -> self.tell(new RoundEnded(slot)))) {
      slot.release();
      return;
    }
    var _ =
        slot.ready
            .thenAccept(flight::board)
            .exceptionally(
                failure -> {
                  flight.fail(Failures.problemOf(failure));
                  return null;
                });
  }

  private void discover() {
    if (!pool.isEmpty()) {
      timers.startSingleTimer(new Discover(), LIST_HTTP_EVERY);
      return;
    }
    context.pipeToSelf(
        CompletableFuture.supplyAsync(connector::discover, Thread::startVirtualThread),
        (lists, failure) ->
            failure == null
                ? new Discovered(lists)
                : new Undiscovered(Failures.problemOf(failure)));
  }

  private void discovered(Lists lists) {
    known = lists;
    breaker.worked();
    publish();
    server.tried().complete(null);
    if (server.recipe().policy().url() != null) {
      timers.startSingleTimer(new Discover(), LIST_HTTP_EVERY);
    }
  }

  private void undiscovered(Problem problem) {
    if (breaker.trouble().isEmpty()) {
      LOG.warn("{} {}", problem.message(), problem.remedy());
    }
    breaker.failed(problem);
    server.tried().complete(null);
    timers.startSingleTimer(new Discover(), breaker.pause());
  }

  private void relisted(Connection connection, Lists lists) {
    if (connection.seat().isShared()) {
      known = known.following(sharedLists, lists);
      sharedLists = lists;
    } else {
      privateLists.put(connection, lists);
    }
    publish();
  }

  private void publish() {
    server.publish(privateLists.values().stream().reduce(known, Lists::withToolsOf));
  }

  private void sweep() {
    pool.sweep(System.nanoTime());
    List<Flight> late = waiting.stream().filter(Flight::isOutOfTime).toList();
    waiting.removeAll(new HashSet<>(late));
    late.forEach(flight -> flight.fail(busy()));
    if (privateLists.keySet().removeIf(connection -> connection.ended().isDone())) {
      publish();
    }
    if (pool.isEmpty() && waiting.isEmpty() && privateLists.isEmpty()) {
      timers.cancel(Sweep.class);
    }
  }

  private Behavior<Command> release() {
    waiting.forEach(flight -> flight.fail(stopped(server.recipe().name())));
    pool.close();
    return Behaviors.same();
  }

  private Problem busy() {
    return new Problem(
        ErrorCode.BUSY,
        "Too many calls are waiting for the upstream server "
            + server.recipe().name()
            + ", so nothing ran.",
        "Try again in a moment. The owner can raise maxConcurrency in device.yaml.");
  }
}
