package dev.fleetbridge.device.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/**
 * The actor that owns the file workers' threads and their upkeep. Calls go straight to the threads:
 * a stop in its mailbox would cost each one a hand-off and guard no state.
 */
final class FileKeeper {
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  sealed interface Command {}

  private record Sweep() implements Command {}

  private record Swept(@Nullable Throwable failure) implements Command {}

  private FileKeeper() {}

  static Behavior<Command> create(FileTools tools, Executor sweeps, List<ExecutorService> pools) {
    Behavior<Command> keeper =
        Behaviors.setup(
            context ->
                Behaviors.withTimers(
                    timers -> {
                      timers.startTimerWithFixedDelay(
                          new Sweep(), new Sweep(), Duration.ZERO, SWEEP_INTERVAL);
                      return Behaviors.receive(Command.class)
                          .onAnyMessage(command -> handle(context, command, tools, sweeps))
                          .onSignal(PostStop.class, _ -> release(pools))
                          .build();
                    }));
    return Behaviors.supervise(keeper).onFailure(SupervisorStrategy.resume());
  }

  private static Behavior<Command> handle(
      ActorContext<Command> context, Command command, FileTools tools, Executor sweeps) {
    switch (command) {
      case Sweep _ ->
          context.pipeToSelf(
              CompletableFuture.runAsync(() -> sweep(tools), sweeps),
              (_, failure) -> new Swept(failure));
      case Swept(Throwable failure) -> {
        if (failure != null) {
          context.getLog().warn("Old changes or deleted items could not be dropped", failure);
        }
      }
    }
    return Behaviors.same();
  }

  private static void sweep(FileTools tools) {
    try {
      tools.sweep();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Threads are not interrupted, so a change that has begun ends in order. */
  private static Behavior<Command> release(List<ExecutorService> pools) {
    pools.forEach(ExecutorService::shutdown);
    return Behaviors.same();
  }
}
