package dev.fleetbridge.gateway.mcp;

import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.runtime.Failures;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every open {@link Listener}. One timer serves them all, and a gateway with none has no timer. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
  private static final int MAX = 2048;
  private static final int MAX_PER_CALLER = 64;
  private static final Duration REVIEW_EVERY = Duration.ofMillis(200);

  private final Set<Listener> open = new LinkedHashSet<>();
  private boolean reviewing;
  private boolean closed;

  Exchange add(Listener listener) {
    listener.open();
    admit(listener).forEach(Listener::close);
    var _ = listener.ended.thenRun(() -> remove(listener));
    return new Exchange(listener.ended, () -> listener.ended.complete(Optional.empty()));
  }

  void updated(String device, ResourceUpdate update) {
    each(listener -> listener.updated(device, update));
  }

  void close(Conversations.Client client) {
    all().stream()
        .filter(listener -> listener.source.client().equals(client))
        .forEach(Listener::close);
  }

  void closeAll() {
    synchronized (this) {
      closed = true;
    }
    all().forEach(Listener::close);
  }

  /** Returns those that must end. The oldest make room, since their clients may be long gone. */
  private synchronized List<Listener> admit(Listener listener) {
    Conversations.Client client = listener.source.client();
    List<Listener> own =
        open.stream()
            .filter(other -> other.source.client().callerId().equals(client.callerId()))
            .toList();
    if (closed || open.size() >= MAX) {
      return List.of(listener);
    }
    open.add(listener);
    scheduleReview();
    return own.size() >= MAX_PER_CALLER
        ? List.of(own.getFirst())
        : own.stream()
            .filter(
                other ->
                    listener.isLegacy()
                        && !client.session().isEmpty()
                        && other.isLegacy()
                        && other.source.client().equals(client))
            .toList();
  }

  private synchronized void remove(Listener listener) {
    open.remove(listener);
  }

  private synchronized List<Listener> all() {
    return List.copyOf(open);
  }

  private synchronized void scheduleReview() {
    if (!reviewing && !open.isEmpty()) {
      reviewing = true;
      var _ =
          ForkJoinPool.commonPool()
              .schedule(
                  () -> {
                    Thread.startVirtualThread(this::review);
                  },
                  REVIEW_EVERY.toMillis(),
                  TimeUnit.MILLISECONDS);
    }
  }

  private void review() {
    each(Listener::review);
    synchronized (this) {
      reviewing = false;
      scheduleReview();
    }
  }

  private void each(Consumer<Listener> action) {
    for (Listener listener : all()) {
      try {
        action.accept(listener);
      } catch (RuntimeException storeDown) {
        LOG.debug("A listener was passed over: {}", Failures.problemOf(storeDown).message());
      }
    }
  }
}
