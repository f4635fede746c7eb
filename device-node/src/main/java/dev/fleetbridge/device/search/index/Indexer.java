package dev.fleetbridge.device.search.index;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.runtime.Pools;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds the index in the background: once at the start, and again when a search has met files that
 * it lacks. So a device on which nobody searches does no work, however much its files change.
 */
public final class Indexer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);

  /** Lets a burst of changes settle. */
  private static final Duration DELAY = Duration.ofMillis(500);

  /** How long a pass waits for a search to end. Even at low priority it would slow that down. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  private static final int NICENESS = 10;

  private final Roots roots;
  private final Inventory inventory;
  private final long maxBytes;
  private final ExecutorService thread = Pools.bounded("search-index", 1, 1);
  private final AtomicBoolean requested = new AtomicBoolean();
  private volatile CountDownLatch latestSearch = new CountDownLatch(0);
  private volatile Extent extent = new Extent(0, 0, 0);

  /** What the latest pass left indexed. */
  record Extent(long files, long textBytes, long indexBytes) {}

  public Indexer(Roots roots, Inventory inventory, int megabytes) {
    this.roots = roots;
    this.inventory = inventory;
    maxBytes =
        Kernel.IS_LINUX
            ? Math.min((long) megabytes << 20, Runtime.getRuntime().maxMemory() / 4)
            : 0;
  }

  public boolean isOn() {
    return maxBytes > 0;
  }

  /** Asks for a pass, unless one is waiting to start. It is cheap and never blocks. */
  public void request() {
    if (isOn() && !requested.get() && requested.compareAndSet(false, true)) {
      try {
        thread.execute(this::pass);
      } catch (RejectedExecutionException closed) {
        // The device is stopping.
      }
    }
  }

  /** Lets a search that is starting end before the next pass begins. */
  public void giveWayUntil(CompletionStage<?> ended) {
    var search = new CountDownLatch(1);
    ended.thenRun(search::countDown);
    latestSearch = search;
  }

  public String describe() {
    Extent now = extent;
    return !isOn()
        ? "off"
        : "%d files with %d bytes of text in %d bytes (at most %d)"
            .formatted(now.files(), now.textBytes(), now.indexBytes(), maxBytes);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void pass() {
    try {
      Thread.sleep(DELAY);
      latestSearch.await(MAX_WAIT.toSeconds(), TimeUnit.SECONDS);
      requested.set(false);
      Syscall.SETPRIORITY.call(0, 0, NICENESS); // On Linux this affects only the calling thread.
      var budget = new Budget(maxBytes);
      var pass = new IndexPass(inventory, budget);
      roots.all().stream().map(Root::path).forEach(pass::run);
      extent = budget.extent();
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException fault) {
      LOG.error("Indexing stopped early. Searches read the files that it did not reach.", fault);
    }
  }
}
