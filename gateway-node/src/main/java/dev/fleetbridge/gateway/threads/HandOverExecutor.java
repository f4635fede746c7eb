package dev.fleetbridge.gateway.threads;

import com.typesafe.config.Config;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.ExecutorServiceConfigurator;
import org.apache.pekko.dispatch.ExecutorServiceFactory;

/** The executor of {@link HandOver#DISPATCHER}, which Pekko makes from its name in the config. */
public final class HandOverExecutor extends ExecutorServiceConfigurator {

  public HandOverExecutor(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
  }

  @Override
  public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threads) {
    return () -> new Pool(threads);
  }

  /** Its queue holds at most one task for each actor. */
  private static final class Pool extends ThreadPoolExecutor {
    private static final int THREADS = Math.max(2, Runtime.getRuntime().availableProcessors());

    Pool(ThreadFactory threads) {
      super(THREADS, THREADS, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    }

    @Override
    public void execute(Runnable task) {
      if (!HandOver.keep(task)) {
        super.execute(() -> HandOver.run(task));
      }
    }
  }
}
