package dev.fleetbridge.device.search;

import dev.fleetbridge.device.search.scanning.Lane;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.search.SearchStatus;
import dev.fleetbridge.protocol.tools.search.SearchTool;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.PreRestart;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Runs one search on a few lanes and watches them. When a lane stalls or crashes, it marks the
 * lane's file as skipped and fails. Supervision then starts it afresh on the same {@link Agenda}.
 */
final class SearchWorker {
  static final int LANES = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

  private static final Logger LOG = LoggerFactory.getLogger(SearchWorker.class);
  private static final Duration FIRST_REPLY_LIMIT = Duration.ofSeconds(10);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);
  private static final int MAX_RESTARTS = 100;

  sealed interface Command {}

  private enum Signal implements Command {
    CHECK,
    ENDED
  }

  private record Crashed(Lane lane) implements Command {}

  /** What every incarnation of the worker shares. The times are on {@link System#nanoTime}. */
  private record Assignment(
      Search search, Agenda agenda, Executor threads, Duration stall, long replyAt, long stopAt) {}

  private final Assignment assignment;
  private final Search search;
  private final Agenda agenda;
  private final ActorRef<Command> self;
  private final List<Lane> lanes = new ArrayList<>();

  static Behavior<Command> create(Search search, Agenda agenda, Executor threads, Duration stall) {
    long now = System.nanoTime();
    long replyAt = now + Math.min(FIRST_REPLY_LIMIT.toNanos(), search.job().timeLeft().toNanos());
    long stopAt = now + TimeUnit.MILLISECONDS.toNanos(search.call().timeoutMs());
    var assignment = new Assignment(search, agenda, threads, stall, replyAt, stopAt);
    Behavior<Command> attempt =
        Behaviors.setup(
            context ->
                Behaviors.withTimers(
                    timers -> new SearchWorker(assignment, context.getSelf()).start(timers)));
    return Behaviors.supervise(attempt)
        .onFailure(
            SupervisorStrategy.restart()
                .withLimit(MAX_RESTARTS, Duration.ofMillis(SearchTool.MAX_TIMEOUT_MS))
                .withLogLevel(Level.WARN));
  }

  private SearchWorker(Assignment assignment, ActorRef<Command> self) {
    this.assignment = assignment;
    this.self = self;
    search = assignment.search();
    agenda = assignment.agenda();
  }

  private Behavior<Command> start(TimerScheduler<Command> timers) {
    try {
      while (lanes.size() < LANES) {
        var lane = new Lane(agenda.skipped());
        assignment.threads().execute(() -> run(lane));
        lanes.add(lane);
      }
    } catch (RejectedExecutionException allThreadsTaken) {
      if (lanes.isEmpty()) {
        search.refuse(allThreadsTaken);
      }
    }
    search.ended().thenRun(() -> self.tell(Signal.ENDED));
    timers.startTimerWithFixedDelay(Signal.CHECK, CHECK_INTERVAL);
    return watching();
  }

  private Behavior<Command> watching() {
    return Behaviors.receive(Command.class)
        .onAnyMessage(
            command ->
                switch (command) {
                  case Signal.CHECK -> check();
                  case Signal.ENDED -> Behaviors.stopped();
                  case Crashed(Lane lane) when lanes.contains(lane) -> skip(List.of(lane));
                  case Crashed _ -> Behaviors.same();
                })
        .onSignal(PreRestart.class, _ -> abandonLanes())
        .onSignal(
            PostStop.class,
            _ -> {
              search.end(SearchStatus.FAILED);
              return abandonLanes();
            })
        .build();
  }

  private Behavior<Command> check() {
    long now = System.nanoTime();
    if (now - assignment.stopAt() >= 0) {
      search.end(SearchStatus.TIMED_OUT);
    } else if (now - assignment.replyAt() >= 0) {
      search.answer();
    }
    search.reportProgress();
    // Counting checks instead of time keeps a suspended laptop from looking like a stall.
    long allowed = assignment.stall().dividedBy(CHECK_INTERVAL);
    List<Lane> stalled =
        lanes.stream().filter(lane -> lane.checksWithoutProgress() >= allowed).toList();
    return stalled.isEmpty() ? Behaviors.same() : skip(stalled);
  }

  private Behavior<Command> skip(List<Lane> stuck) {
    stuck.forEach(Lane::skipCurrent);
    search.countRestart();
    throw new Stalled(search.id());
  }

  private Behavior<Command> abandonLanes() {
    agenda.abandon(lanes);
    return Behaviors.same();
  }

  /** Runs on a thread of the pool. */
  private void run(Lane lane) {
    try (lane) {
      for (Agenda.Item item; (item = agenda.claim(lane)) != null; ) {
        agenda.finish(item, lane, lane.run(item.task()));
      }
    } catch (Lane.Abandoned | InterruptedException ended) {
      // The search is over, or another lane has taken the task.
    } catch (Refusal | IOException cannotBegin) {
      search.refuse(cannotBegin);
    } catch (RuntimeException | Error fault) {
      LOG.error("A lane of search {} crashed", search.id(), fault);
      self.tell(new Crashed(lane));
    }
  }

  private static final class Stalled extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stalled(String searchId) {
      super("Search " + searchId + " made no progress on a file", null, false, false);
    }
  }
}
