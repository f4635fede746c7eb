package dev.fleetbridge.gateway.calls;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
  private final Shares shares = new Shares();

  @Test
  void a_token_that_has_filled_its_share_of_a_device_leaves_room_for_others_and_elsewhere() {
    assertThat(take(300, _ -> "slow")).isEqualTo(Shares.MAX_OPEN_ON_ONE_DEVICE);
    assertThat(shares.take("bob", "slow")).isTrue();
    assertThat(shares.take("alice", "quick")).isTrue();

    shares.release("alice", "slow");
    assertThat(take(2, _ -> "slow")).isOne();
  }

  @Test
  void a_token_cannot_fill_the_gateway_by_using_many_devices() {
    assertThat(take(2000, i -> "device" + i)).isEqualTo(Shares.MAX_OPEN);
  }

  private long take(int calls, Function<Integer, String> device) {
    return IntStream.range(0, calls).filter(i -> shares.take("alice", device.apply(i))).count();
  }
}
