package dev.fleetbridge.device.documents;

import dev.fleetbridge.device.documents.parser.Parsers;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The actor that owns the parser processes. It ends them when they are idle, and when it stops. */
final class ParserKeeper {
  sealed interface Command {}

  record Used() implements Command {}

  private record Idle() implements Command {}

  private ParserKeeper() {}

  static Behavior<Command> create(Parsers parsers, ExecutorService pool, Duration idle) {
    Behavior<Command> keeper =
        Behaviors.withTimers(
            timers ->
                Behaviors.receive(Command.class)
                    .onAnyMessage(
                        command -> {
                          switch (command) {
                            case Used _ -> timers.startSingleTimer(new Idle(), idle);
                            case Idle _ -> parsers.endIdle();
                          }
                          return Behaviors.same();
                        })
                    .onSignal(PostStop.class, _ -> release(parsers, pool))
                    .build());
    return Behaviors.supervise(keeper).onFailure(SupervisorStrategy.resume());
  }

  /** Threads are not interrupted, so a save that has begun ends in order. */
  private static Behavior<Command> release(Parsers parsers, ExecutorService pool) {
    pool.shutdown();
    parsers.close();
    return Behaviors.same();
  }
}
