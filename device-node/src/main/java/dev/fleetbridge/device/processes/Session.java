package dev.fleetbridge.device.processes;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.sandbox.Sandbox;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Failures;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.jspecify.annotations.Nullable;

/**
 * One process and the calls that wait on it. It is never restarted, so a command never runs twice.
 */
final class Session {
  sealed interface Command {}

  record Read(Job job, Wait until, @Nullable Long cursor) implements Command {}

  record Type(Job job, Wait until, String input, boolean newline) implements Command {}

  record Terminate(Job job) implements Command {}

  /** Sent last, once no call can reach the session any more. */
  record Forget() implements Command {}

  private record Started() implements Command {}

  private record Ended(@Nullable Throwable failure) implements Command {}

  private record TimedOut() implements Command {}

  private record Tick() implements Command {}

  private record Check(Waiter waiter) implements Command {}

  private record Output() implements Command {}

  private record Cancelled(Waiter waiter) implements Command {}

  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int MAX_WAITERS = 16;

  private final ActorRef<Command> self;
  private final TimerScheduler<Command> timers;
  private final Execution execution;
  private final Keyboard keyboard;
  private final Waiter opener;
  private final Consumer<Boolean> onEnd;
  private final Set<Waiter> waiters = new LinkedHashSet<>();
  private boolean started;
  private boolean ended;
  private @Nullable Problem failure;

  /**
   * Starts the process.
   *
   * @param opener the call that starts it
   * @param onEnd is told of the end, and whether the opener was still there to hear of it
   */
  static Behavior<Command> create(
      Execution execution,
      Sandbox sandbox,
      Executor threads,
      Waiter opener,
      Consumer<Boolean> onEnd) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> {
                  var session =
                      new Session(context.getSelf(), timers, execution, threads, opener, onEnd);
                  context.pipeToSelf(execution.run(sandbox), (_, failure) -> new Ended(failure));
                  return session.begin();
                }));
  }

  private Session(
      ActorRef<Command> self,
      TimerScheduler<Command> timers,
      Execution execution,
      Executor threads,
      Waiter opener,
      Consumer<Boolean> onEnd) {
    this.self = self;
    this.timers = timers;
    this.execution = execution;
    this.opener = opener;
    this.onEnd = onEnd;
    keyboard = new Keyboard(execution, threads);
  }

  private Behavior<Command> begin() {
    var _ = execution.started().thenRun(() -> self.tell(new Started()));
    add(opener);
    return Behaviors.receive(
        (_, command) -> handle(command),
        (_, signal) -> signal instanceof PostStop ? abandon() : Behaviors.same());
  }

  private Behavior<Command> handle(Command command) {
    switch (command) {
      case Read(Job job, Wait until, Long cursor) ->
          waitOn(job, until, cursor, requireNonNullElse(cursor, execution.cursor()));
      case Type input -> type(input);
      case Terminate(Job job) -> {
        execution.kill();
        waitOn(job, Wait.upTo(job.timeLeft()), null, 0);
      }
      case Started _ -> started();
      case Ended(Throwable cause) -> ended(cause);
      case TimedOut _ -> execution.timeOut();
      case Tick _ -> tick();
      case Check(Waiter waiter) -> check(waiter);
      case Output _ -> List.copyOf(waiters).forEach(this::check);
      case Cancelled(Waiter waiter) -> cancel(waiter);
      case Forget _ -> {
        return Behaviors.stopped();
      }
    }
    return Behaviors.same();
  }

  private void started() {
    started = true;
    if (!ended) {
      timers.startSingleTimer(
          new TimedOut(), Duration.ofSeconds(execution.launch().timeoutSeconds()));
      timers.startTimerWithFixedDelay(new Tick(), TICK);
      List.copyOf(waiters).forEach(this::check);
    }
  }

  private void ended(@Nullable Throwable cause) {
    ended = true;
    timers.cancelAll();
    keyboard.close();
    if (cause != null) {
      Problem problem = Failures.problemOf(cause);
      failure =
          new Problem(
              problem.code(),
              (problem.message() + " " + execution.transcript().glimpse()).strip(),
              problem.remedy());
    }
    // First, so that a caller who hears of the end finds room for the next session.
    onEnd.accept(waiters.contains(opener));
    List.copyOf(waiters).forEach(this::answer);
  }

  private void tick() {

    String progress =
        "running for "
            + (long) execution.status().runtimeSeconds()
            + " s: "
            + execution.transcript().glimpse();
    waiters.forEach(waiter -> waiter.job.progress(progress));
  }

  private void type(Type input) {
    try {
      if (ended) {
        throw new Refusal(
            ErrorCode.SESSION_ENDED,
            "The session has ended, so the input was not sent.",
            "read_process_output gives its last output and exit code.");
      }
      long before = execution.transcript().end();
      keyboard.type(input.input(), input.newline());
      waitOn(input.job(), input.until(), null, before);
    } catch (Refusal refused) {
      input.job().fail(refused);
    }
  }

  /** Past the most that may wait, a call gets what there is at once. */
  private void waitOn(Job job, Wait wait, @Nullable Long cursor, long patternFrom) {
    Wait affordable = waiters.size() < MAX_WAITERS ? wait : Wait.upTo(Duration.ZERO);
    add(new Waiter(job, affordable, patternFrom, () -> execution.read(cursor)));
  }

  private void add(Waiter waiter) {
    waiters.add(waiter);
    waiter.job.onCancel(() -> self.tell(new Cancelled(waiter)));
    check(waiter);
  }

  private void check(Waiter waiter) {
    if (!waiters.contains(waiter) || !(started || ended)) {
      return;
    }
    Duration left = waiter.timeLeft(execution.transcript());
    try {
      if (ended || !left.isPositive() || sees(waiter)) {
        answer(waiter);
      } else {
        timers.startSingleTimer(waiter, new Check(waiter), left);
      }
    } catch (Refusal slowPattern) {
      dismiss(waiter).fail(slowPattern);
    }
  }

  /** A long output is looked through a stretch a message, so that other messages get their turn. */
  private boolean sees(Waiter waiter) {
    if (waiter.wait.pattern() == null) {
      return false;
    }
    execution.onNextOutput(() -> self.tell(new Output()));
    Waiter.Sight sight = waiter.look(execution.transcript());
    if (sight == Waiter.Sight.MORE_TO_SEE) {
      execution.signalOutput();
    }
    return sight == Waiter.Sight.MATCH;
  }

  private void answer(Waiter waiter) {
    Job job = dismiss(waiter);
    if (failure != null) {
      job.fail(failure);
    } else if (job.isCancelled()) {
      job.fail(
          new Problem(
              ErrorCode.CANCELLED,
              waiter == opener
                  ? "The call was cancelled, and the command was ended."
                  : "The wait was cancelled.",
              "Check what the command did before you repeat it."));
    } else {
      job.answerWith(waiter.reply::get);
    }
  }

  /** Whoever gives up on starting a process never learns its id, so it must not go on. */
  private void cancel(Waiter waiter) {
    if (waiter == opener && waiters.contains(waiter)) {
      execution.kill();
    } else if (waiters.contains(waiter)) {
      answer(waiter);
    }
  }

  private Job dismiss(Waiter waiter) {
    waiters.remove(waiter);
    timers.cancel(waiter);
    return waiter.job;
  }

  private Behavior<Command> abandon() {
    if (!ended) {
      execution.kill();
      keyboard.close();
    }
    var stopped =
        new Problem(
            ErrorCode.OUTCOME_UNKNOWN,
            "The session was stopped while the call waited, and its process was ended.",
            "Check what the command did before you repeat it.");
    waiters.forEach(waiter -> waiter.job.fail(stopped));
    return Behaviors.same();
  }
}
