package dev.fleetbridge.gateway.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.memory.MemoryStatus;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries observations to the provider on a thread of its own. One that does not fit is dropped.
 */
final class Capture implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Capture.class);
  static final int MAX_WAITING = 1024;
  static final int ATTEMPTS = 3;
  private static final Duration FIRST_RETRY = Duration.ofMillis(100);

  /** A burst of calls then costs one write to the database, which calls need too. */
  private static final Duration GATHER = Duration.ofMillis(200);

  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(2);

  private record Entry(Observation seen, CompletableFuture<String> project) {}

  private final MemoryProvider provider;
  private final Semaphore room = new Semaphore(MAX_WAITING);
  private final Queue<Entry> ready = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(Pools.daemons("memory-capture"));
  private final AtomicLong enqueued = new AtomicLong();
  private final AtomicLong delivered = new AtomicLong();
  private final AtomicLong retried = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();

  Capture(MemoryProvider provider) {
    this.provider = provider;
  }

  /**
   * It does not block. An entry is ready once its project is known, so no device holds up another.
   */
  void offer(Observation seen, Supplier<CompletableFuture<String>> lookUp) {
    if (!room.tryAcquire()) {
      dropped.incrementAndGet();
      return;
    }
    enqueued.incrementAndGet();
    CompletableFuture<String> project = completedFuture(lookUp).thenCompose(Supplier::get);
    var _ =
        project.whenComplete(
            (_, _) -> {
              ready.add(new Entry(seen, project));
              if (scheduled.compareAndSet(false, true)) {
                var _ = worker.schedule(this::drain, GATHER.toMillis(), TimeUnit.MILLISECONDS);
              }
            });
  }

  MemoryStatus.Capture counts(MemoryConfig.Mode mode) {
    return new MemoryStatus.Capture(
        Names.of(mode),
        enqueued.get(),
        delivered.get(),
        retried.get(),
        failed.get(),
        dropped.get(),
        MAX_WAITING - room.availablePermits());
  }

  private void drain() {
    scheduled.set(false);
    var byProject = new LinkedHashMap<String, List<Observation>>();
    for (Entry entry = ready.poll(); entry != null; entry = ready.poll()) {
      if (entry.project().isCompletedExceptionally()) {
        settle(failed, 1);
      } else {
        byProject.computeIfAbsent(entry.project().join(), _ -> new ArrayList<>()).add(entry.seen());
      }
    }
    byProject.forEach((project, seen) -> deliver(project, seen, 1));
  }

  private void deliver(String project, List<Observation> seen, int attempt) {
    var left = new ArrayList<>(seen);
    try {
      provider.observe(
          project,
          seen,
          kept -> {
            left.remove(kept);
            settle(delivered, 1);
          });
    } catch (RuntimeException failure) {
      if (attempt < ATTEMPTS) {
        retried.addAndGet(left.size());
        var _ =
            worker.schedule(
                () -> deliver(project, left, attempt + 1),
                FIRST_RETRY.toMillis() << (2 * (attempt - 1)),
                TimeUnit.MILLISECONDS);
      } else {
        settle(failed, left.size());
        LOG.debug("Capture gave up: {}", Failures.problemOf(failure).message());
      }
    }
  }

  private void settle(AtomicLong outcome, int count) {
    outcome.addAndGet(count);
    room.release(count);
  }

  /** What is waiting gets a moment to be delivered. */
  @Override
  public void close() {
    worker.shutdown();
    try {
      if (!worker.awaitTermination(CLOSE_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
        worker.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
