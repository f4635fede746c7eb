package dev.fleetbridge.gateway.cluster;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.link.cluster.PeerMessage;
import dev.fleetbridge.protocol.link.cluster.PeerMessage.Parcel;
import dev.fleetbridge.protocol.link.cluster.PeerMessage.Piece;
import dev.fleetbridge.protocol.link.cluster.PeerMessage.Pull;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Carries messages too large for an Artery frame. The receiver pulls one at a time from each
 * gateway, a few pieces ahead, so little is ever queued in front of a small message. A piece that
 * is lost is pulled again. No method blocks.
 */
final class Parcels {
  static final int PIECE_BYTES = 64 * 1024;
  static final int CREDIT_PIECES = 8;
  static final long MAX_HELD_BYTES = 256L * 1024 * 1024;
  static final Duration STALL = Duration.ofSeconds(1);
  static final Duration LIFETIME = Duration.ofSeconds(60);

  private record Held(String receiver, ByteString bytes, long sinceNanos) {}

  private static final class Fetch {
    final Parcel parcel;
    ByteString arrived = ByteString.EMPTY;
    int pulledTo;
    long movedAt;

    Fetch(Parcel parcel) {
      this.parcel = parcel;
    }
  }

  private final BiConsumer<String, PeerMessage.Builder> send;
  private final Consumer<ByteString> whole;
  private final LongSupplier nanos;
  private final Map<Long, Held> held = new HashMap<>();
  private final Map<String, Deque<Fetch>> fetches = new HashMap<>();
  private long heldBytes;

  /** {@code whole} is given each message that has arrived, and must not block. */
  Parcels(
      BiConsumer<String, PeerMessage.Builder> send,
      Consumer<ByteString> whole,
      LongSupplier nanos) {
    this.send = send;
    this.whole = whole;
    this.nanos = nanos;
  }

  /** False if too much is waiting to be pulled already. */
  synchronized boolean offer(String receiver, ByteString bytes) {
    if (heldBytes + bytes.size() > MAX_HELD_BYTES) {
      return false;
    }
    long id = ThreadLocalRandom.current().nextLong();
    held.put(id, new Held(receiver, bytes, nanos.getAsLong()));
    heldBytes += bytes.size();
    send.accept(
        receiver,
        PeerMessage.newBuilder().setParcel(Parcel.newBuilder().setId(id).setSize(bytes.size())));
    return true;
  }

  synchronized void pulled(String receiver, Pull pull) {
    Held parcel = held.get(pull.getId());
    ByteString data =
        parcel == null
            ? ByteString.EMPTY
            : parcel
                .bytes()
                .substring(
                    pull.getOffset(),
                    Math.min(pull.getOffset() + PIECE_BYTES, parcel.bytes().size()));
    send.accept(
        receiver,
        PeerMessage.newBuilder()
            .setPiece(
                Piece.newBuilder().setId(pull.getId()).setOffset(pull.getOffset()).setData(data)));
  }

  synchronized void release(long id) {
    Held parcel = held.remove(id);
    heldBytes -= parcel == null ? 0 : parcel.bytes().size();
  }

  synchronized boolean isEmpty() {
    return held.isEmpty();
  }

  synchronized void announced(String sender, Parcel parcel) {
    Deque<Fetch> queue = fetches.computeIfAbsent(sender, _ -> new ArrayDeque<>());
    queue.addLast(new Fetch(parcel));
    if (queue.size() == 1) {
      pull(sender, queue.getFirst());
    }
  }

  synchronized void arrived(String sender, Piece piece) {
    Deque<Fetch> queue = fetches.get(sender);
    if (queue == null) {
      return;
    }
    Fetch fetch = queue.getFirst();
    if (piece.getId() != fetch.parcel.getId() || piece.getOffset() != fetch.arrived.size()) {
      return;
    }
    fetch.arrived = fetch.arrived.concat(piece.getData());
    boolean complete = fetch.arrived.size() == fetch.parcel.getSize();
    if (complete) {
      send.accept(sender, PeerMessage.newBuilder().setCollected(piece.getId()));
      whole.accept(fetch.arrived);
    }
    if (complete || piece.getData().isEmpty()) {
      queue.removeFirst();
    }
    if (queue.isEmpty()) {
      fetches.remove(sender);
    } else {
      pull(sender, queue.getFirst());
    }
  }

  /** Pulls again what has stalled, and drops what nobody will come for. */
  synchronized void review(Predicate<String> isMember) {
    long now = nanos.getAsLong();
    Map.copyOf(held)
        .forEach(
            (id, parcel) -> {
              if (!isMember.test(parcel.receiver())
                  || now - parcel.sinceNanos() > LIFETIME.toNanos()) {
                release(id);
              }
            });
    fetches.keySet().removeIf(isMember.negate());
    fetches.forEach(
        (sender, queue) -> {
          Fetch fetch = queue.getFirst();
          if (now - fetch.movedAt >= STALL.toNanos()) {
            fetch.pulledTo = fetch.arrived.size();
            pull(sender, fetch);
          }
        });
  }

  private void pull(String sender, Fetch fetch) {
    fetch.movedAt = nanos.getAsLong();
    int limit =
        Math.min(fetch.parcel.getSize(), fetch.arrived.size() + CREDIT_PIECES * PIECE_BYTES);
    for (; fetch.pulledTo < limit; fetch.pulledTo += PIECE_BYTES) {
      send.accept(
          sender,
          PeerMessage.newBuilder()
              .setPull(Pull.newBuilder().setId(fetch.parcel.getId()).setOffset(fetch.pulledTo)));
    }
  }
}
