package dev.fleetbridge.gateway.threads;

import org.jspecify.annotations.Nullable;

/**
 * Lets a thread run the actor that it has just messaged, once it has finished what it was doing.
 * Waking another thread costs more than most steps of a call, and a call passes several actors in a
 * row. Only one task is held back at a time, so work that branches still runs in parallel.
 */
public final class HandOver {
  /** The dispatcher whose actors take part. None of them may block. */
  public static final String DISPATCHER = "fleetbridge.call-dispatcher";

  /** A thread has duties of its own, such as reading a socket, so a chain must end. */
  static final int MAX_CHAIN = 12;

  private static final ThreadLocal<HandOver> OF_THREAD = ThreadLocal.withInitial(HandOver::new);

  private int placesLeft;
  private boolean running;
  private @Nullable Runnable next;

  private HandOver() {}

  /** Runs the work, and then whatever it hands over. The work must not wait for an actor. */
  public static void run(Runnable work) {
    HandOver thread = OF_THREAD.get();
    if (thread.running) {
      work.run();
      return;
    }
    thread.running = true;
    thread.placesLeft = MAX_CHAIN;
    try {
      thread.runChain(work);
    } finally {
      thread.running = false;
    }
  }

  /** Keeps the task for this thread to run next. False if it must go to a pool. */
  static boolean keep(Runnable task) {
    HandOver thread = OF_THREAD.get();
    if (!thread.running || thread.next != null || thread.placesLeft == 0) {
      return false;
    }
    thread.placesLeft--;
    thread.next = task;
    return true;
  }

  /** A task that was kept runs even if the one before it throws, or its actor would stall. */
  private void runChain(Runnable task) {
    try {
      task.run();
    } finally {
      Runnable following = next;
      next = null;
      if (following != null) {
        runChain(following);
      }
    }
  }
}
