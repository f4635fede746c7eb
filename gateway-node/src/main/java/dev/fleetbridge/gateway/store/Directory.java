package dev.fleetbridge.gateway.store;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The in-memory copy of tokens and devices. A read is checked against a copy confirmed within the
 * last second, so that is how long a revocation can take. A change confirms it first.
 */
public final class Directory {
  public static final Duration POLL = Duration.ofMillis(250);

  private static final long STALE_NANOS = Duration.ofMillis(900).toNanos();

  private final Store store;
  private final List<Device> hosted;
  private final List<Consumer<Fleet>> watchers = new CopyOnWriteArrayList<>();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile Fleet fleet;
  private volatile long confirmedAt = System.nanoTime();

  /** The hosted devices run in this process and are not in the store. */
  public Directory(Store store, List<Device> hosted) {
    this.store = store;
    this.hosted = hosted;
    fleet = load(store.revision());
  }

  /** It blocks only if polling has fallen behind, and refuses if the store cannot be read then. */
  public Fleet current() {
    return System.nanoTime() - confirmedAt > STALE_NANOS ? confirmed() : fleet;
  }

  /** Never blocks. It may be stale, so it is no ground for letting a call through. */
  public Fleet lastKnown() {
    return fleet;
  }

  /** Asks the store, and reloads if it has changed. It blocks. */
  public Fleet confirmed() {
    lock.lock();
    try {
      long askedAt = System.nanoTime();
      long revision = store.revision();
      if (revision != fleet.revision()) {
        fleet = load(revision);
        watchers.forEach(watcher -> watcher.accept(fleet));
      }
      confirmedAt = askedAt;
      return fleet;
    } finally {
      lock.unlock();
    }
  }

  public void watch(Consumer<Fleet> watcher) {
    watchers.add(watcher);
  }

  private Fleet load(long revision) {
    var labels = new Labels(store).byDevice();
    List<Device> devices =
        Stream.concat(hosted.stream(), new Devices(store).all().stream())
            .map(device -> device.labelled(labels.getOrDefault(device.name(), Map.of())))
            .toList();
    return new Fleet(
        revision, new Tokens(store).bySecretHash(), devices, store.read(StoredAuthority::all));
  }
}
