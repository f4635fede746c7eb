package dev.fleetbridge.device.uplink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BackoffTest {
  @Property(seed = "7", tries = 50)
  void pauses_grow_to_a_bound_are_jittered_and_start_again_after_a_reset(@ForAll Random random) {
    var backoff = new Backoff(random);
    List<Duration> pauses = Stream.generate(backoff::next).limit(20).toList();
    backoff.reset();

    assertThat(pauses.getFirst()).isBetween(Backoff.SHORTEST.dividedBy(2), Backoff.SHORTEST);
    assertThat(pauses.subList(10, 20))
        .allSatisfy(
            pause -> assertThat(pause).isBetween(Backoff.LONGEST.dividedBy(2), Backoff.LONGEST));
    assertThat(Set.copyOf(pauses.subList(10, 20))).hasSizeGreaterThan(5);
    assertThat(backoff.next()).isLessThanOrEqualTo(Backoff.SHORTEST);
  }
}
