package dev.fleetbridge.device;

import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Ties clean-up to the life of a device's workers, for those that need no actor of their own. */
public final class WhenStopped {
  private WhenStopped() {}

  public static void run(ActorContext<Void> guardian, String name, Runnable cleanUp) {
    guardian.spawn(
        Behaviors.receive(Void.class)
            .onSignal(
                PostStop.class,
                _ -> {
                  cleanUp.run();
                  return Behaviors.same();
                })
            .build(),
        name);
  }
}
