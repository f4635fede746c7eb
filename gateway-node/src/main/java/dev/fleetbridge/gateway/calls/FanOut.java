package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Reply;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One call on its way to many devices, a bounded number at a time. */
final class FanOut {
  static final int WIDTH = 256;

  /** Once half have answered, the rest get as long again, and at least this. */
  private static final Duration LEAST_WAIT_FOR_SLOW = Duration.ofSeconds(3);

  private final Function<Dispatch.Attempt, OpenCall> starter;
  private final Deque<Dispatch.Attempt> waiting;
  private final Map<String, OpenCall> open = new HashMap<>();
  private final Map<String, Reply> replies = new LinkedHashMap<>();
  private final CompletableFuture<Map<String, Reply>> done = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private int reachable;
  private int answered;
  private boolean starting;
  private boolean waitingForSlow;

  FanOut(List<Dispatch.Attempt> attempts, Function<Dispatch.Attempt, OpenCall> starter) {
    this.starter = starter;
    waiting = new ArrayDeque<>(attempts);
    reachable = attempts.size();
    var notRun =
        new Problem(
            ErrorCode.NOT_RUN,
            "Its turn did not come, so nothing ran.",
            "Make the call again on these devices.");
    attempts.forEach(attempt -> replies.put(deviceOf(attempt), notRun.toReply(attempt.id())));
  }

  /** Completes with a reply for every device, by name. */
  synchronized CompletableFuture<Map<String, Reply>> start() {
    startMore();
    return done;
  }

  void cancel() {
    List<OpenCall> running;
    synchronized (this) {
      waiting.clear();
      running = List.copyOf(open.values());
    }
    // Outside the lock, because a hosted device takes locks of its own on this thread.
    running.forEach(call -> call.cancel().run());
    finish();
  }

  private void startMore() {
    // A call that fails at once comes back here from inside the loop.
    if (starting) {
      return;
    }
    starting = true;
    while (open.size() < WIDTH && !waiting.isEmpty()) {
      Dispatch.Attempt attempt = waiting.removeFirst();
      OpenCall call = starter.apply(attempt);
      open.put(deviceOf(attempt), call);
      replies.put(deviceOf(attempt), slow(attempt.id()));
      var _ = call.reply().thenAccept(reply -> receive(deviceOf(attempt), reply));
    }
    starting = false;
    if (open.isEmpty()) {
      finish();
    } else if (!waitingForSlow && answered > 0 && answered * 2 >= reachable && waiting.isEmpty()) {
      waitingForSlow = true;
      long wait = Math.max(LEAST_WAIT_FOR_SLOW.toNanos(), System.nanoTime() - startNanos);
      Future<?> timer =
          ForkJoinPool.commonPool().schedule(this::finish, wait, TimeUnit.NANOSECONDS);
      var _ = done.thenRun(() -> timer.cancel(false));
    }
  }

  private synchronized void receive(String device, Reply reply) {
    open.remove(device);
    replies.put(device, reply);
    // A quick failure says nothing about how long the work takes.
    if (reply.hasFailure()) {
      reachable--;
    } else {
      answered++;
    }
    startMore();
  }

  private synchronized void finish() {
    if (!done.isDone()) {
      done.complete(new LinkedHashMap<>(replies));
    }
  }

  private static Reply slow(String id) {
    return new Problem(
            ErrorCode.STILL_RUNNING,
            "It is slower than the others, and the call goes on.",
            "Do not repeat it. Call get_call_result with call_id " + id + ".")
        .toReply(id);
  }

  private static String deviceOf(Dispatch.Attempt attempt) {
    return attempt.action().target().name();
  }
}
