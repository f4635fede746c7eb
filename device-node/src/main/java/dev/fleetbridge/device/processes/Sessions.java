package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.sandbox.Sandbox;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/**
 * The sessions of a device: whose each is, how many there may be, and how long ended ones are kept.
 */
final class Sessions {
  sealed interface Command {}

  /** Starts a process. Its call is answered with what the function makes of it. */
  record Open(Job job, Launch launch, Wait until, Function<Execution, ToolResult> reply)
      implements Command {}

  /** Passes a message on, if the session is the caller's. */
  record Forward(Job job, String id, Session.Command message) implements Command {}

  record Describe(CompletableFuture<List<Entry>> replyTo) implements Command {}

  private record Ended(String id, boolean openerHeard) implements Command {}

  private record Drop(String id) implements Command {}

  /**
   * One session.
   *
   * @param listed false for a run_command that ended within its call
   */
  record Entry(
      String caller,
      Execution execution,
      ActorRef<Session.Command> actor,
      boolean running,
      boolean listed) {}

  private static final int MAX_RUNNING = 128;
  private static final int MAX_KEPT_FOR_CALLER = 24;
  private static final int MAX_KEPT = 96;
  private static final Duration KEEP_TIME = Duration.ofHours(1);

  private final ActorContext<Command> context;
  private final TimerScheduler<Command> timers;
  private final DeviceSettings settings;
  private final Sandbox sandbox;
  private final Executor threads;

  /** Ended sessions are in the order of their ends. */
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  static Behavior<Command> create(DeviceSettings settings, Sandbox sandbox, Executor threads) {
    Behavior<Command> behavior =
        Behaviors.setup(
            context ->
                Behaviors.withTimers(
                    timers ->
                        Behaviors.receiveMessage(
                            new Sessions(context, timers, settings, sandbox, threads)::handle)));
    // A restart stops every session and starts none.
    return Behaviors.supervise(behavior).onFailure(SupervisorStrategy.restart());
  }

  private Sessions(
      ActorContext<Command> context,
      TimerScheduler<Command> timers,
      DeviceSettings settings,
      Sandbox sandbox,
      Executor threads) {
    this.context = context;
    this.timers = timers;
    this.settings = settings;
    this.sandbox = sandbox;
    this.threads = threads;
  }

  /** Another caller's session looks the same as none. */
  static Problem notFound(String id) {
    return new Problem(
        ErrorCode.NOT_FOUND,
        "This token has no session "
            + Names.quote(id)
            + ". An ended one is kept for at most an hour, and none outlives its device.",
        "list_sessions shows yours.");
  }

  private Behavior<Command> handle(Command command) {
    switch (command) {
      case Open open -> lackOfRoom(open).ifPresentOrElse(open.job()::fail, () -> open(open));
      case Forward(Job job, String id, Session.Command message) -> {
        Entry entry = entries.get(id);
        if (entry == null || !job.owns(entry.caller())) {
          job.fail(notFound(id));
        } else {
          entry.actor().tell(message);
        }
      }
      case Describe(CompletableFuture<List<Entry>> replyTo) ->
          replyTo.complete(List.copyOf(entries.values()));
      case Ended(String id, boolean openerHeard) -> keep(id, openerHeard);
      case Drop(String id) -> drop(id);
    }
    return Behaviors.same();
  }

  private Optional<Problem> lackOfRoom(Open open) {
    List<Entry> running = entries.values().stream().filter(Entry::running).toList();
    int most = settings.policy().commands().maxSessions();
    long own = running.stream().filter(entry -> entry.caller().equals(open.job().caller())).count();
    if (own >= most) {
      return Optional.of(
          new Problem(
              ErrorCode.BUSY,
              "This token has "
                  + most
                  + " commands and sessions running, which is the most, so nothing ran.",
              "Wait for one, or end it with force_terminate. list_sessions shows them."));
    }
    return running.size() < MAX_RUNNING
        ? Optional.empty()
        : Optional.of(
            new Problem(
                ErrorCode.BUSY,
                MAX_RUNNING + " commands are running on this device, so nothing ran.",
                "Try again when one has ended."));
  }

  private void open(Open open) {
    String id = Handles.create(settings.name());
    var execution = new Execution(id, open.launch(), settings.policy().commands(), threads);
    var opener = new Waiter(open.job(), open.until(), 0, () -> open.reply().apply(execution));
    ActorRef<Command> self = context.getSelf();
    var actor =
        context.spawnAnonymous(
            Session.create(
                execution, sandbox, threads, opener, heard -> self.tell(new Ended(id, heard))));
    context.watchWith(actor, new Drop(id));
    entries.put(id, new Entry(open.job().caller(), execution, actor, true, true));
  }

  /** Quick commands are counted apart, so that a burst of them cannot push out a build's result. */
  private void keep(String id, boolean openerHeard) {
    Entry was = entries.remove(id);
    if (was == null) {
      return;
    }
    boolean ran = !was.execution().status().running();
    boolean listed = ran && (!openerHeard || was.execution().launch().grants().lasting());
    entries.put(id, new Entry(was.caller(), was.execution(), was.actor(), false, listed));
    timers.startSingleTimer(id, new Drop(id), KEEP_TIME);
    Collection<List<Entry>> byCaller =
        entries.values().stream()
            .filter(entry -> !entry.running() && entry.listed() == listed)
            .collect(Collectors.groupingBy(Entry::caller, LinkedHashMap::new, Collectors.toList()))
            .values();
    // Whoever has the most makes room, so a busy caller cannot push out a quiet one's.
    List<Entry> most = Collections.max(byCaller, Comparator.comparingInt(List::size));
    if (most.size() > MAX_KEPT_FOR_CALLER
        || byCaller.stream().mapToInt(List::size).sum() > MAX_KEPT) {
      drop(most.getFirst().execution().id());
    }
  }

  private void drop(String id) {
    timers.cancel(id);
    Entry entry = entries.remove(id);
    if (entry != null) {
      context.unwatch(entry.actor());
      entry.actor().tell(new Session.Forget());
    }
  }
}
