package dev.fleetbridge.device;

import java.util.concurrent.atomic.AtomicInteger;

/** Gives memory back to the OS once a device has gone quiet, which the JVM would never do. */
final class IdleTrim {
  private static final int QUIET_TICKS = 4;

  private final AtomicInteger ticksSinceUse = new AtomicInteger();

  void used() {
    if (ticksSinceUse.get() != 0) {
      ticksSinceUse.set(0);
    }
  }

  void tick() {
    if (ticksSinceUse.get() < QUIET_TICKS && ticksSinceUse.incrementAndGet() == QUIET_TICKS) {
      System.gc();
    }
  }
}
