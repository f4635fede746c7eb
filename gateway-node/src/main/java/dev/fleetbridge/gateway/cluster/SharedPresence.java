package dev.fleetbridge.gateway.cluster;

import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.protocol.link.cluster.PeerMessage;
import dev.fleetbridge.protocol.link.cluster.PeerMessage.Seats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every gateway's {@link Presence} alike. Each tells the others of changes to its own links,
 * in numbered messages. One that finds a gap asks for the whole list.
 */
final class SharedPresence {
  private static final int SEATS_PER_MESSAGE = 100;

  /** What has been heard from one gateway. */
  private static final class Heard {
    final Map<String, Long> sequenceByDevice = new HashMap<>();
    long sequence;

    /** The first message after the latest gap, or 0 if nothing is missing. */
    long gapBefore = 1;
  }

  private final Presence presence;
  private final Consumer<PeerMessage.Builder> broadcast;
  private final BiConsumer<String, PeerMessage.Builder> send;
  private final Map<String, Presence.Seat> told = new HashMap<>();
  private final Map<String, Heard> heard = new HashMap<>();
  private long sequence;

  SharedPresence(
      Presence presence,
      Consumer<PeerMessage.Builder> broadcast,
      BiConsumer<String, PeerMessage.Builder> send) {
    this.presence = presence;
    this.broadcast = broadcast;
    this.send = send;
  }

  synchronized void changed(String device) {
    if (isUntold(device)) {
      tell(List.of(device));
    }
  }

  /** Tells of changes in health, which also shows the others whether they missed a message. */
  synchronized void review(Predicate<String> isMember) {
    tell(presence.devicesHere().stream().filter(this::isUntold).toList());
    for (String gateway : List.copyOf(heard.keySet())) {
      if (!isMember.test(gateway)) {
        heard.remove(gateway);
        presence.forget(gateway);
      } else if (!isCompleteFor(gateway)) {
        send.accept(gateway, PeerMessage.newBuilder().setSendAllSeats(true));
      }
    }
  }

  synchronized void tellAll() {
    long first = sequence + 1;
    tell(List.copyOf(presence.devicesHere()));
    publish(Seats.newBuilder().setCompleteSince(first));
  }

  synchronized boolean isCompleteFor(String gateway) {
    Heard from = heard.get(gateway);
    return from != null && from.gapBefore == 0;
  }

  synchronized void received(String gateway, Seats message) {
    Heard from = heard.computeIfAbsent(gateway, _ -> new Heard());
    if (message.getSequence() != from.sequence + 1) {
      from.gapBefore = message.getSequence();
    }
    from.sequence = message.getSequence();
    for (PeerMessage.Seat seat : message.getSeatsList()) {
      from.sequenceByDevice.put(seat.getDevice(), from.sequence);
      presence.heard(gateway, seat.getDevice(), decode(seat));
    }
    if (from.gapBefore != 0 && message.getCompleteSince() >= from.gapBefore) {
      from.gapBefore = 0;
      from.sequenceByDevice.forEach(
          (device, lastHeard) -> {
            if (lastHeard < message.getCompleteSince()) {
              presence.heard(gateway, device, null);
            }
          });
    }
  }

  private boolean isUntold(String device) {
    return !Objects.equals(told.get(device), presence.seatHere(device));
  }

  private void tell(List<String> devices) {
    var message = Seats.newBuilder();
    for (String device : devices) {
      if (message.getSeatsCount() == SEATS_PER_MESSAGE) {
        publish(message);
        message = Seats.newBuilder();
      }
      message.addSeats(encode(device, told.compute(device, (_, _) -> presence.seatHere(device))));
    }
    publish(message);
  }

  private void publish(Seats.Builder message) {
    broadcast.accept(PeerMessage.newBuilder().setSeats(message.setSequence(++sequence)));
  }

  private static PeerMessage.Seat.Builder encode(String device, Presence.@Nullable Seat seat) {
    var wire = PeerMessage.Seat.newBuilder().setDevice(device);
    return seat == null
        ? wire
        : wire.setRoute(Notices.encode(seat.route()))
            .setTrouble(seat.trouble())
            .setMoving(seat.moving());
  }

  private static Presence.@Nullable Seat decode(PeerMessage.Seat wire) {
    return wire.hasRoute()
        ? new Presence.Seat(Notices.decode(wire.getRoute()), wire.getTrouble(), wire.getMoving())
        : null;
  }
}
