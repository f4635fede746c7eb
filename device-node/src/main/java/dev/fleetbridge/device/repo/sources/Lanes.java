package dev.fleetbridge.device.repo.sources;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Shares work between the calling thread and a few others. */
public final class Lanes {
  public static final int PROCESSORS = Math.clamp(Runtime.getRuntime().availableProcessors(), 1, 8);

  private static final Executor THREADS = Executors.newCachedThreadPool(Pools.daemons("repo-lane"));

  private Lanes() {}

  /** Returns when all items are done, and refuses if the job was cancelled first. */
  public static <T> void each(List<T> items, int lanes, Job job, Consumer<T> work) {
    var next = new AtomicInteger();
    Runnable lane =
        () -> {
          for (int i; !job.isCancelled() && (i = next.getAndIncrement()) < items.size(); ) {
            work.accept(items.get(i));
          }
        };
    var others =
        CompletableFuture.allOf(
            IntStream.range(1, Math.min(lanes, items.size()))
                .mapToObj(
                    _ ->
                        beside(
                            () -> {
                              job.runWithin(lane);
                              return job;
                            }))
                .toArray(CompletableFuture<?>[]::new));
    try {
      lane.run();
    } finally {
      next.set(items.size());
      others.join();
    }
    if (job.isCancelled()) {
      throw new Refusal(
          ErrorCode.CANCELLED, "The call was cancelled.", "Call again if it is still wanted.");
    }
  }

  /** Runs it on a thread of its own. The toolset's pools bound how many there are. */
  public static <T> CompletableFuture<T> beside(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, THREADS);
  }
}
