package dev.fleetbridge.gateway.store;

import dev.fleetbridge.protocol.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The in-memory copy of tokens and devices. A read is checked against a copy confirmed within the
 * last second, so that is how long a revocation can take. A change confirms it first.
 */
public final class Directory {
  public static final Duration POLL = Duration.ofMillis(250);

  /** After this long, every gateway that still answers knows of a change. */
  public static final Duration STALE = Duration.ofMillis(900);

  private static final long STALE_NANOS = STALE.toNanos();

  /** How long one overdue check may keep requests waiting, all of them together. */
  private static final Duration CATCH_UP = Duration.ofSeconds(1);

  private static final Duration LOCK_WAIT = Duration.ofSeconds(3);

  private record Outage(Refusal refusal, long atNanos) {}

  private final Store store;
  private volatile List<Device> hosted;
  private final List<Consumer<Fleet>> watchers = new CopyOnWriteArrayList<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final SortedMap<String, Device> stored = new TreeMap<>();
  private volatile Fleet fleet;
  private volatile long confirmedAt = System.nanoTime();
  private volatile @Nullable Outage outage;
  private @Nullable CompletableFuture<Fleet> catchingUp;

  /** The hosted devices run in this process and are not in the store. */
  public Directory(Store store, List<Device> hosted) {
    this.store = store;
    this.hosted = hosted;
    fleet = load(-1, store.revision());
  }

  /**
   * It waits only if polling has fallen behind, and then briefly. While the store is known to be
   * down it refuses at once.
   */
  public Fleet current() {
    if (System.nanoTime() - confirmedAt <= STALE_NANOS) {
      return fleet;
    }
    CompletableFuture<Fleet> check = catchUp();
    Outage known = outage;
    if (known != null) {
      throw known.refusal();
    }
    try {
      return check.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : noteOutage(store.silent());
    }
  }

  private synchronized CompletableFuture<Fleet> catchUp() {
    CompletableFuture<Fleet> running = catchingUp;
    if (running != null) {
      return running;
    }
    var check =
        new CompletableFuture<Fleet>().orTimeout(CATCH_UP.toMillis(), TimeUnit.MILLISECONDS);
    catchingUp = check;
    Thread.startVirtualThread(
        () -> {
          try {
            check.complete(poll());
          } catch (RuntimeException e) {
            check.completeExceptionally(e);
          } finally {
            synchronized (this) {
              catchingUp = null;
            }
          }
        });
    return check;
  }

  /** Never blocks. It may be stale, so it is no ground for letting a call through. */
  public Fleet lastKnown() {
    return fleet;
  }

  /** As {@link #poll}, but it does not queue up behind a store that is known to be down. */
  public Fleet confirmed() {
    Outage known = outage;
    if (known != null
        && (lock.isLocked() || System.nanoTime() - known.atNanos() < POLL.toNanos())) {
      throw known.refusal();
    }
    return poll();
  }

  /** Asks the store, and loads what has changed. Callers who wait together share one answer. */
  public Fleet poll() {
    long wantedAt = System.nanoTime();
    store.lock(lock, LOCK_WAIT);
    try {
      if (confirmedAt - wantedAt <= 0) {
        refresh();
      }
      return fleet;
    } catch (Refusal refusal) {
      throw noteOutage(refusal);
    } finally {
      lock.unlock();
    }
  }

  private void refresh() {
    long askedAt = System.nanoTime();
    long revision = store.revision();
    if (revision != fleet.revision()) {
      // A revision goes back only when an older database takes this one's place.
      fleet = load(revision < fleet.revision() ? -1 : fleet.revision(), revision);
      watchers.forEach(watcher -> watcher.accept(fleet));
    }
    confirmedAt = askedAt;
    outage = null;
  }

  private Refusal noteOutage(Refusal refusal) {
    outage = new Outage(refusal, System.nanoTime());
    return refusal;
  }

  /** Takes a new offer from the device that a single gateway hosts. */
  public void rehost(Device device) {
    lock.lock();
    try {
      if (!hosted.equals(List.of(device))) {
        hosted = List.of(device);
        fleet = load(fleet.revision(), fleet.revision());
        watchers.forEach(watcher -> watcher.accept(fleet));
      }
    } finally {
      lock.unlock();
    }
  }

  public void watch(Consumer<Fleet> watcher) {
    watchers.add(watcher);
  }

  /** Of the devices, only those that changed after {@code since} are read. */
  private Fleet load(long since, long revision) {
    List<Device> changed = new Devices(store).changedAfter(since);
    var labels = new Labels(store).ofDevicesChangedAfter(since);
    UnaryOperator<Device> labelled =
        device -> device.labelled(labels.getOrDefault(device.name(), Map.of()));
    if (since < 0) {
      stored.clear();
    }
    changed.forEach(device -> stored.put(device.name(), labelled.apply(device)));
    return new Fleet(
        revision,
        new Tokens(store).bySecretHash(),
        store.read(AccessToken::bySecretHash),
        Stream.concat(hosted.stream().map(labelled), stored.values().stream()).toList(),
        store.read(StoredAuthority::all),
        new Gateways(store).all().stream().map(Gateways.Entry::deviceAddress).distinct().toList(),
        new Workspaces(store).byId());
  }
}
