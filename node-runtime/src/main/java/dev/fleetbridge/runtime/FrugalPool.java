package dev.fleetbridge.runtime;

import java.time.Duration;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TransferQueue;
import org.jspecify.annotations.Nullable;

/**
 * Starts a thread only when none is idle. A plain executor starts one for each task until it has
 * all of them, even if the tasks come one at a time.
 */
final class FrugalPool extends ThreadPoolExecutor {
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

  private final TransferQueue<Runnable> backlog;

  FrugalPool(int threads, int queued, ThreadFactory factory) {
    this(threads, new Backlog(queued), factory);
  }

  private FrugalPool(int threads, Backlog backlog, ThreadFactory factory) {
    super(threads, threads, IDLE_LIMIT.toSeconds(), TimeUnit.SECONDS, backlog, factory);
    this.backlog = backlog;
    allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    if (isShutdown() || !backlog.tryTransfer(task)) {
      super.execute(task);
    }
  }

  /** The JDK's one queue that can tell whether a thread is waiting on it has no bound. */
  @SuppressWarnings("serial")
  private static final class Backlog extends LinkedTransferQueue<Runnable> {
    private final int capacity;

    /** Never below the real size, which takes a walk to find. */
    private int atMost;

    private final Burst burst = new Burst();

    Backlog(int capacity) {
      this.capacity = capacity;
    }

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
      Runnable task = poll();
      if (task != null) {
        burst.foundMore(true);
        return task;
      }
      task = super.poll(timeout, unit);
      burst.giveWay();
      burst.foundMore(!isEmpty());
      return task;
    }

    @Override
    public synchronized boolean offer(Runnable task) {
      if (atMost == capacity) {
        atMost = size();
      }
      if (atMost == capacity) {
        return false;
      }
      atMost++;
      return super.offer(task);
    }
  }
}
