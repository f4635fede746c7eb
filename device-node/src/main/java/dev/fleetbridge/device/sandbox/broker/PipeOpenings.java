package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Opening a named pipe waits for its other end, so each gets a thread. Used by the broker's only.
 */
final class PipeOpenings {
  private static final int MAX_WAITING = 256;
  private static final long RELEASE_SECONDS = 1;

  private final Listener listener;
  private final List<Waiting> waiting = new ArrayList<>();

  private record Waiting(Listener.Notice notice, Handle pipe, CompletableFuture<Void> opened) {}

  PipeOpenings(Listener listener) {
    this.listener = listener;
  }

  void open(Listener.Notice notice, Handle file, int flags) throws CallFailure {
    releaseAbandoned();
    if (waiting.size() >= MAX_WAITING) {
      throw new CallFailure(Errno.ENFILE);
    }
    Handle pipe = file.reopen(Flags.O_PATH, 0);
    var opened = new CompletableFuture<Void>();
    Runnable opening =
        () -> {
          try {
            Handle end = pipe.reopen(flags, 0);
            opened.complete(null);
            listener.answer(notice, end, flags);
          } catch (CallFailure failure) {
            opened.complete(null);
            listener.answer(notice, -failure.errno);
          }
        };
    // It inherits this thread's lack of capabilities.
    Thread.ofPlatform().daemon().name("pipe-opening").start(opening);
    waiting.add(new Waiting(notice, pipe, opened));
  }

  /** Or a thread would wait for good, and take the place of a reader or writer who has died. */
  void releaseAbandoned() {
    waiting.removeIf(this::release);
  }

  private boolean release(Waiting one) {
    if (listener.isWaiting(one.notice())) {
      return false;
    }
    if (!one.opened().isDone()) {
      try (var _ = one.pipe().reopen(Flags.O_RDWR | Flags.O_NONBLOCK, 0)) {
        // A timer's thread, started from here, would keep this one's creation mask for the node.
        one.opened().get(RELEASE_SECONDS, TimeUnit.SECONDS);
      } catch (CallFailure | ExecutionException | InterruptedException | TimeoutException stuck) {
        // The thread goes when someone opens the other end.
      }
    }
    one.pipe().close();
    return true;
  }
}
