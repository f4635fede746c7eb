package dev.fleetbridge.device.upstream;

import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The calls that wait for a client's answers. The client holds only a random ticket, good once and
 * for its own call, so it can neither forge a state nor run an approved call twice.
 */
final class Parked {
  /** A little longer than a gateway waits for a legacy client. */
  static final Duration PATIENCE = Duration.ofMinutes(11);

  private static final int MAX = 512;
  private static final int MAX_PER_CALLER = 64;

  private record Held(String caller, Flight flight, long since) {}

  private final Map<String, Held> byTicket = new LinkedHashMap<>();

  String hold(String caller, Flight flight) {
    String ticket = UUID.randomUUID().toString();
    makeRoom(ticket, new Held(caller, flight, System.nanoTime()))
        .forEach(held -> held.flight().cancel());
    return ticket;
  }

  synchronized Optional<Flight> find(String ticket, String caller) {
    return Optional.ofNullable(byTicket.get(ticket))
        .filter(held -> held.caller().equals(caller) && !isStale(held))
        .map(Held::flight);
  }

  synchronized Optional<Flight> take(String ticket, String caller, UpstreamCall call) {
    Optional<Flight> flight = find(ticket, caller).filter(found -> found.call().equals(call));
    flight.ifPresent(_ -> byTicket.remove(ticket));
    return flight;
  }

  /** Enters one, and returns those that had to go. */
  private synchronized List<Held> makeRoom(String ticket, Held added) {
    List<Held> all = List.copyOf(byTicket.values());
    List<Held> own = all.stream().filter(held -> held.caller().equals(added.caller())).toList();
    var dropped = new ArrayList<>(all.stream().filter(Parked::isStale).toList());
    if (own.size() >= MAX_PER_CALLER) {
      dropped.add(own.getFirst());
    } else if (all.size() >= MAX) {
      dropped.add(all.getFirst());
    }
    byTicket.values().removeAll(dropped);
    byTicket.put(ticket, added);
    return dropped;
  }

  private static boolean isStale(Held held) {
    return System.nanoTime() - held.since() > PATIENCE.toNanos();
  }
}
