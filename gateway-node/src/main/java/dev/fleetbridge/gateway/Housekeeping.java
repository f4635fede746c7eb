package dev.fleetbridge.gateway;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.links.Sightings;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the directory fresh, notes when devices were seen, and deletes expired approvals. */
record Housekeeping(ScheduledExecutorService timer) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
  static final Duration PURGE = Duration.ofMinutes(1);

  /** A write that waits must not hold up the poll. */
  private static final int THREADS = 2;

  static Housekeeping start(Directory directory, Approvals approvals, Sightings sightings) {
    var housekeeping =
        new Housekeeping(Executors.newScheduledThreadPool(THREADS, Pools.daemons("housekeeping")));
    housekeeping.every(Directory.POLL, directory::poll);
    housekeeping.every(Sightings.FLUSH, sightings::flush);
    housekeeping.every(PURGE, approvals::purgeExpired);
    return housekeeping;
  }

  void every(Duration period, Runnable chore) {
    var failing = new AtomicBoolean();
    Runnable guarded =
        () -> {
          try {
            chore.run();
            if (failing.getAndSet(false)) {
              LOG.info("The database can be used again.");
            }
          } catch (RuntimeException e) {
            if (!failing.getAndSet(true)) {
              LOG.error("{}", Failures.problemOf(e).render());
            }
          }
        };
    var _ =
        timer.scheduleWithFixedDelay(
            guarded, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
