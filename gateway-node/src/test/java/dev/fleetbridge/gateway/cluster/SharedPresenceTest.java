package dev.fleetbridge.gateway.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.sharding.Route;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedPresenceTest {
  private final Presence holder = new Presence(_ -> true, System::nanoTime);
  private final Presence other = new Presence(_ -> true, System::nanoTime);
  private final SharedPresence hearing = new SharedPresence(other, _ -> {}, (_, _) -> askForAll());
  private boolean cutOff;
  private final SharedPresence telling =
      new SharedPresence(
          holder,
          message -> {
            if (!cutOff) {
              hearing.received("holder", message.getSeats());
            }
          },
          (_, _) -> {});

  @BeforeEach
  void meet() {
    holder.watch(telling::changed);
    review();
  }

  @Test
  void a_link_and_its_health_show_on_the_other_gateway() {
    holder.arrived("laptop", route(1));
    assertThat(other.isOnline("laptop")).isTrue();

    holder.report("laptop", route(1), "its workers do not answer");
    review();
    assertThat(other.trouble("laptop")).isEqualTo("its workers do not answer");

    holder.left("laptop", route(1));
    assertThat(other.isOnline("laptop")).isFalse();
  }

  @Test
  void what_was_missed_is_made_good() {
    holder.arrived("left", route(0));
    cutOff = true;
    holder.left("left", route(0));
    IntStream.range(1, 250).forEach(i -> holder.arrived("device" + i, route(i)));
    cutOff = false;
    assertThat(other.isOnline("left")).isTrue();

    review();

    assertThat(other.isOnline("left")).isFalse();
    assertThat(IntStream.range(1, 250)).allMatch(i -> other.isOnline("device" + i));
    assertThat(hearing.isCompleteFor("holder")).isTrue();
  }

  @Test
  void the_links_of_a_gateway_that_has_gone_are_forgotten() {
    holder.arrived("laptop", route(1));

    hearing.review(_ -> false);

    assertThat(other.isOnline("laptop")).isFalse();
  }

  private void review() {
    telling.review(_ -> true);
    hearing.review(_ -> true);
  }

  private void askForAll() {
    telling.tellAll();
  }

  private static Route route(long link) {
    return new Route("holder", link, "boot");
  }
}
