package dev.fleetbridge.device.upstream;

import dev.fleetbridge.device.upstream.transport.Children;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The parent of the servers' actors. When it stops, so does every process that they started. */
final class Keeper {
  record Adopt(Server server, Consumer<ResourceUpdate> updates) {}

  private Keeper() {}

  static Behavior<Adopt> create(Children children) {
    return Behaviors.setup(
        context ->
            Behaviors.receive(Adopt.class)
                .onAnyMessage(
                    adopt -> {
                      adopt.server().spawn(context, adopt.updates());
                      return Behaviors.same();
                    })
                .onSignal(
                    PostStop.class,
                    _ -> {
                      children.close();
                      return Behaviors.same();
                    })
                .build());
  }
}
