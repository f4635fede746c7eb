package dev.fleetbridge.runtime;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Bounded thread pools for blocking work, which never runs inside an actor. */
public final class Pools {

  private Pools() {}

  /** A full queue rejects the task, which callers see as BUSY. An idle pool holds no thread. */
  public static ExecutorService bounded(String name, int threads, int queued) {
    return new FrugalPool(threads, queued, daemons(name));
  }

  public static ThreadFactory daemons(String name) {
    return Thread.ofPlatform().daemon().name(name + "-", 1).factory();
  }

  /** Repeats a short task until the future is cancelled. A failure ends only that turn. */
  public static Future<?> every(Duration pause, Runnable task) {
    return ForkJoinPool.commonPool()
        .scheduleWithFixedDelay(
            () -> {
              try {
                task.run();
              } catch (RuntimeException failure) {
                LoggerFactory.getLogger(Pools.class).error("A periodic task failed", failure);
              }
            },
            pause.toMillis(),
            pause.toMillis(),
            TimeUnit.MILLISECONDS);
  }
}
