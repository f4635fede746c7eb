package dev.fleetbridge.device.upstream;

import dev.fleetbridge.policy.upstream.ServerPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's connections, one for each seat, opened on demand. Only its actor uses it. */
final class Pool {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);
  private static final Executor BLOCKING = Thread::startVirtualThread;

  /** One seat's connection, and how it is being used. */
  static final class Slot {
    CompletableFuture<Connection> ready;
    int rounds;
    long usedAt = System.nanoTime();

    private Slot(CompletableFuture<Connection> ready) {
      this.ready = ready;
    }

    void release() {
      rounds--;
      usedAt = System.nanoTime();
    }

    private Optional<Connection> connection() {
      return ready.state() == Future.State.SUCCESS ? Optional.of(ready.join()) : Optional.empty();
    }

    private boolean isDead() {
      return ready.isCompletedExceptionally()
          || connection().filter(open -> open.ended().isDone()).isPresent();
    }

    private boolean isIdle() {
      return rounds == 0 && connection().filter(Connection::isIdle).isPresent();
    }

    private void close() {
      var _ = ready.thenAccept(Connection::close);
    }
  }

  private final Connector connector;
  private final ServerPolicy policy;
  private final Breaker breaker;
  private final Connection.Events events;
  private final Map<Seat, Slot> slots = new HashMap<>();

  Pool(Connector connector, Breaker breaker, Connection.Events events) {
    this.connector = connector;
    this.breaker = breaker;
    this.events = events;
    policy = connector.recipe().policy();
  }

  /** Takes the seat's slot for one round, or refuses. */
  Slot take(Seat seat) {
    Slot slot = slots.get(seat);
    if (slot == null || slot.isDead()) {
      breaker.refuseIfOpen();
      makeRoom();
      slot = new Slot(CompletableFuture.supplyAsync(() -> connect(seat), BLOCKING));
      slots.put(seat, slot);
    } else if (slot.isIdle()
        && slot.ready.join().peer().silence().toMillis() >= policy.healthCacheMs()) {
      slot.ready = slot.ready.thenApplyAsync(this::checked, BLOCKING);
    }
    slot.rounds++;
    return slot;
  }

  int rounds() {
    return slots.values().stream().mapToInt(slot -> slot.rounds).sum();
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /** Ends overdue calls and idle connections. */
  void sweep(long now) {
    slots.values().removeIf(Slot::isDead);
    slots.values().forEach(slot -> slot.connection().ifPresent(open -> open.expire(now)));
    slots.values().stream()
        .filter(
            slot ->
                slot.isIdle()
                    && TimeUnit.NANOSECONDS.toMillis(now - slot.usedAt) >= policy.idleTimeoutMs())
        .toList()
        .forEach(this::evict);
  }

  void close() {
    List.copyOf(slots.values()).forEach(this::evict);
  }

  /** One whose client has gone away from a question goes only if no idle one is left. */
  private void makeRoom() {
    slots.values().removeIf(Slot::isDead);
    if (slots.size() >= policy.maxProcesses()) {
      evict(
          slots.values().stream()
              .filter(
                  slot ->
                      slot.rounds == 0 && slot.connection().filter(Connection::isWorking).isEmpty())
              .min(
                  Comparator.comparing((Slot slot) -> !slot.isIdle())
                      .thenComparingLong(slot -> slot.usedAt))
              .orElseThrow(
                  () ->
                      new Refusal(
                          ErrorCode.BUSY,
                          "All %d processes of the upstream server %s are serving other clients, so nothing ran."
                              .formatted(slots.size(), connector.recipe().name()),
                          "Try again in a moment. The owner can raise maxProcesses in device.yaml.")));
    }
  }

  private void evict(Slot slot) {
    slots.values().remove(slot);
    slot.close();
  }

  /** A server that hangs is replaced before a call is put at risk on it. */
  private Connection checked(Connection connection) {
    if (connection.answersPing()) {
      return connection;
    }
    connection.close();
    connection.ended().join();
    return connect(connection.seat());
  }

  private Connection connect(Seat seat) {
    try {
      Connection connection = connector.connect(seat, events);
      var _ =
          connection
              .ended()
              .thenAccept(
                  why -> {
                    if (!connection.wasClosed()) {
                      breaker.failed(why);
                      LOG.warn("{} {}", why.message(), connection.peer().lastWords());
                    }
                  });
      return connection;
    } catch (Refusal failure) {
      breaker.failed(failure.problem());
      throw failure;
    }
  }
}
