package dev.fleetbridge.device.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.device.upstream.transport.Troubles;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BreakerTest {
  private final AtomicLong now = new AtomicLong();
  private final Breaker breaker = new Breaker(Duration.ofSeconds(1), now::get);

  @Test
  void three_failures_open_it_for_a_pause_that_doubles_until_the_server_answers() {
    fail(2);
    breaker.refuseIfOpen();
    fail(1);
    assertThatThrownBy(breaker::refuseIfOpen)
        .hasMessageContaining("3 failures")
        .hasMessageContaining("db crashed.");
    now.addAndGet(Duration.ofSeconds(1).toNanos());
    breaker.refuseIfOpen();

    fail(2);
    assertThatThrownBy(breaker::refuseIfOpen).hasMessageContaining("in 4 s");
    fail(100);
    assertThat(breaker.pause()).isEqualTo(Duration.ofMinutes(1));
    breaker.worked();
    breaker.refuseIfOpen();
  }

  private void fail(int times) {
    IntStream.range(0, times).forEach(_ -> breaker.failed(Troubles.lost("db", "crashed.")));
  }
}
