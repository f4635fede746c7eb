package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.runtime.link.Link;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Which devices have a link, on which gateway, and how their workers are. */
public final class Presence {
  /** How long calls wait for a device that was sent to another gateway. */
  static final Duration MOVE_LIMIT = Duration.ofSeconds(15);

  private static final Duration REPORT_OVERDUE = Link.HEALTH_EVERY.multipliedBy(3);
  private static final int MAX_TROUBLE_CHARS = 200;

  /**
   * A link, as its holder describes it.
   *
   * @param trouble empty while the device's workers answer
   * @param moving its holder is about to end it, so that the device dials another
   */
  public record Seat(Route route, String trouble, boolean moving) {}

  /** How a device stands, in one word. */
  public enum State {
    ONLINE,
    DEGRADED,
    OFFLINE
  }

  private record Held(Seat seat, long reportedAt) {}

  private final Predicate<String> isReachable;
  private final LongSupplier nanos;
  private final Map<String, Held> here = new ConcurrentHashMap<>();
  private final Map<String, Map<String, Seat>> elsewhere = new ConcurrentHashMap<>();
  private final Map<String, Long> movingSince = new ConcurrentHashMap<>();
  private volatile Consumer<String> watcher = _ -> {};

  /** Of a gateway that is not running. */
  public Presence() {
    this(_ -> false, System::nanoTime);
  }

  public Presence(Predicate<String> isReachable, LongSupplier nanos) {
    this.isReachable = isReachable;
    this.nanos = nanos;
  }

  /** A device that is moving between gateways counts as online. */
  public boolean isOnline(String device) {
    if (seatOf(device) != null) {
      return true;
    }
    Long since = movingSince.get(device);
    return since != null && nanos.getAsLong() - since < MOVE_LIMIT.toNanos();
  }

  /** Why a device that is online counts as degraded, or null if it does not. */
  public @Nullable String trouble(String device) {
    Seat seat = seatOf(device);
    return seat == null || seat.trouble().isEmpty() ? null : seat.trouble();
  }

  public State stateOf(String device) {
    return !isOnline(device)
        ? State.OFFLINE
        : trouble(device) == null ? State.ONLINE : State.DEGRADED;
  }

  public @Nullable Route routeTo(String device) {
    Seat seat = seatOf(device);
    return seat == null || seat.moving() ? null : seat.route();
  }

  private @Nullable Seat seatOf(String device) {
    Seat found = seatHere(device);
    if (found != null && !found.moving()) {
      return found;
    }
    for (var gateway : elsewhere.entrySet()) {
      Seat seat = gateway.getValue().get(device);
      if (seat != null && isReachable.test(gateway.getKey()) && (found == null || found.moving())) {
        found = seat;
      }
    }
    return found;
  }

  public @Nullable Seat seatHere(String device) {
    Held held = here.get(device);
    if (held == null) {
      return null;
    }
    return nanos.getAsLong() - held.reportedAt() > REPORT_OVERDUE.toNanos()
        ? new Seat(
            held.seat().route(), "it has stopped reporting on its workers", held.seat().moving())
        : held.seat();
  }

  public Set<String> devicesHere() {
    return Collections.unmodifiableSet(here.keySet());
  }

  /** The watcher is given each device whose link here begins, ends or starts to move. */
  public void watch(Consumer<String> watcher) {
    this.watcher = watcher;
  }

  public void arrived(String device, Route route) {
    here.put(device, new Held(new Seat(route, "", false), nanos.getAsLong()));
    movingSince.remove(device);
    watcher.accept(device);
  }

  public void report(String device, Route route, String trouble) {
    String brief = trouble.substring(0, Math.min(trouble.length(), MAX_TROUBLE_CHARS));
    update(device, route, seat -> new Seat(route, brief, seat.moving()));
  }

  void moving(String device, Route route) {
    movingSince.put(device, nanos.getAsLong());
    update(device, route, seat -> new Seat(route, seat.trouble(), true));
    watcher.accept(device);
  }

  public void left(String device, Route route) {
    here.computeIfPresent(device, (_, held) -> held.seat().route().equals(route) ? null : held);
    watcher.accept(device);
  }

  private void update(String device, Route route, UnaryOperator<Seat> change) {
    here.computeIfPresent(
        device,
        (_, held) ->
            held.seat().route().equals(route)
                ? new Held(change.apply(held.seat()), nanos.getAsLong())
                : held);
  }

  /** Takes another gateway's word on a link of its own. Null says that it has none. */
  public void heard(String gateway, String device, @Nullable Seat seat) {
    Map<String, Seat> seats = elsewhere.computeIfAbsent(gateway, _ -> new ConcurrentHashMap<>());
    if (seat == null) {
      seats.remove(device);
      return;
    }
    seats.put(device, seat);
    if (seat.moving()) {
      movingSince.put(device, nanos.getAsLong());
    } else {
      movingSince.remove(device);
    }
  }

  public void forget(String gateway) {
    elsewhere.remove(gateway);
  }

  public static Problem offline(String device) {
    return new Problem(
        ErrorCode.DEVICE_OFFLINE,
        device + " is not connected, so nothing ran.",
        "Start it with `fleetbridge device run` on that machine, or pick another from list_devices.");
  }
}
