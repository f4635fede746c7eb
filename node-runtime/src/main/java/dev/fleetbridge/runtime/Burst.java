package dev.fleetbridge.runtime;

/**
 * Lets a consumer's work pile up while it comes thick and fast. The kernel runs a thread that has
 * just been woken in place of its waker, so on busy cores the two would swap for every item. A lone
 * caller's items come one at a time, and are never held back.
 */
public final class Burst {
  private volatile boolean underWay;

  public Burst() {}

  /** Notes whether the consumer found more than the one item that woke it. */
  public void foundMore(boolean more) {
    underWay = more;
  }

  /** Call it on waking. It returns at once if no other thread wants the core. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  public void giveWay() {
    if (underWay) {
      Thread.yield();
    }
  }
}
