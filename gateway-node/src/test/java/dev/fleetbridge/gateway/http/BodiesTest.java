package dev.fleetbridge.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpEntities;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BodiesTest {
  @AutoClose("terminate")
  private final ActorSystem system =
      ActorSystem.create(
          "test",
          ConfigFactory.parseString("pekko.actor.provider = local")
              .withFallback(ConfigFactory.load("fleetbridge-gateway")));

  private final Bodies bodies =
      new Bodies(Materializer.matFromSystem(system), Limits.MESSAGE_BYTES, RpcError::tooLarge);

  @Test
  void while_large_bodies_fill_the_budget_a_small_one_is_read_and_a_large_one_is_busy() {
    byte[] large = new byte[Limits.MESSAGE_BYTES];
    var releases = new ArrayList<Runnable>();
    for (long held = 0; held < Bodies.BUDGET_BYTES; held += large.length) {
      releases.add(hold(large));
    }

    hold(new byte[1000]).run();
    assertThatThrownBy(() -> hold(large)).hasMessageContaining("too many large requests");
    releases.getFirst().run();
    hold(large).run();
  }

  /** Sends it as a stream, which is how a body arrives that follows its head in another packet. */
  private Runnable hold(byte[] body) {
    var entity =
        HttpEntities.create(
            ContentTypes.APPLICATION_JSON,
            body.length,
            Source.single(ByteString.fromArrayUnsafe(body)));
    return bodies
        .read(
            entity,
            (bytes, release) -> {
              assertThat(bytes.length).isEqualTo(body.length);
              return CompletableFuture.completedFuture(release);
            })
        .toCompletableFuture()
        .join();
  }
}
