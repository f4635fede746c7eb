package dev.fleetbridge.gateway.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.link.cluster.PeerMessage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ParcelsTest {
  private final Deque<PeerMessage> wire = new ArrayDeque<>();
  private final List<ByteString> arrived = new ArrayList<>();
  private final AtomicLong nanos = new AtomicLong();

  /** It is both ends: what it sends comes back to it. */
  private final Parcels parcels =
      new Parcels((_, message) -> wire.add(message.build()), arrived::add, nanos::get);

  @Property(tries = 20, seed = "1")
  void messages_arrive_whole_and_in_order_though_pulls_and_pieces_are_lost(@ForAll long seed) {
    var random = new Random(seed);
    arrived.clear();
    List<ByteString> sent = Stream.generate(() -> randomBytes(random)).limit(3).toList();
    sent.forEach(bytes -> parcels.offer("peer", bytes));

    for (int second = 0; second < Parcels.LIFETIME.toSeconds(); second++) {
      carry(message -> (message.hasPull() || message.hasPiece()) && random.nextInt(12) == 0);
      nanos.addAndGet(Parcels.STALL.toNanos());
      parcels.review(_ -> true);
    }

    assertThat(arrived).isEqualTo(sent);
    assertThat(parcels.isEmpty()).isTrue();
  }

  @Test
  void however_much_is_waiting_only_a_few_pieces_are_ever_ahead_of_a_small_message() {
    IntStream.range(0, 4)
        .forEach(_ -> parcels.offer("peer", ByteString.copyFrom(new byte[2_000_000])));

    carry(
        _ -> {
          assertThat(wire)
              .filteredOn(PeerMessage::hasPiece)
              .hasSizeLessThanOrEqualTo(Parcels.CREDIT_PIECES);
          return false;
        });

    assertThat(arrived).hasSize(4);
  }

  @Test
  void past_the_cap_a_message_is_refused_until_a_gateway_that_has_gone_makes_room() {
    ByteString sixteenth = ByteString.copyFrom(new byte[(int) (Parcels.MAX_HELD_BYTES / 16)]);
    IntStream.range(0, 16).forEach(_ -> assertThat(parcels.offer("gone", sixteenth)).isTrue());
    assertThat(parcels.offer("peer", sixteenth)).isFalse();

    parcels.review("peer"::equals);

    assertThat(parcels.offer("peer", sixteenth)).isTrue();
  }

  private void carry(Predicate<PeerMessage> lost) {
    while (!wire.isEmpty()) {
      PeerMessage message = wire.removeFirst();
      if (!lost.test(message)) {
        switch (message.getKindCase()) {
          case PARCEL -> parcels.announced("peer", message.getParcel());
          case PULL -> parcels.pulled("peer", message.getPull());
          case PIECE -> parcels.arrived("peer", message.getPiece());
          default -> parcels.release(message.getCollected());
        }
      }
    }
  }

  private static ByteString randomBytes(Random random) {
    byte[] bytes = new byte[random.nextInt(1, 16) * Parcels.PIECE_BYTES + random.nextInt(-1, 2)];
    random.nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }
}
