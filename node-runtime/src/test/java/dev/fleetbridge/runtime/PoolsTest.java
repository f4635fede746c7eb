package dev.fleetbridge.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PoolsTest {
  @Test
  void tasks_that_come_one_at_a_time_share_a_thread() throws Exception {
    try (ExecutorService pool = Pools.bounded("lone", 8, 1)) {
      Thread first = pool.submit(Thread::currentThread).get();
      for (int task = 0; task < 8; task++) {
        await()
            .pollInterval(Duration.ofMillis(1))
            .until(() -> first.getState() == Thread.State.TIMED_WAITING);
        assertThat(pool.submit(Thread::currentThread).get()).isSameAs(first);
      }
    }
  }

  @Test
  void every_thread_is_used_before_a_task_waits_and_a_full_queue_refuses() throws Exception {
    var running = new CountDownLatch(3);
    var done = new AtomicInteger();
    var release = new CompletableFuture<Void>();
    Runnable task =
        () -> {
          running.countDown();
          release.join();
          done.incrementAndGet();
        };
    try (ExecutorService pool = Pools.bounded("busy", 3, 2)) {
      try {
        IntStream.range(0, 5).forEach(_ -> pool.execute(task));
        assertThat(running.await(1, TimeUnit.MINUTES)).isTrue();
        assertThatThrownBy(() -> pool.execute(task)).isInstanceOf(RejectedExecutionException.class);
      } finally {
        release.complete(null);
      }
      await().pollInterval(Duration.ofMillis(1)).until(() -> done.get() == 5);
      pool.execute(task);
    }
    assertThat(done).hasValue(6);
  }
}
