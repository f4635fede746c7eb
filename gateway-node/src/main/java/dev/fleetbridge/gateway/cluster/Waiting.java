package dev.fleetbridge.gateway.cluster;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits during start-up and shutdown, where several parts settle by themselves. */
public final class Waiting {
  private static final Duration PAUSE = Duration.ofMillis(25);

  private Waiting() {}

  /** False if the limit came first. */
  public static boolean until(BooleanSupplier condition, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return true;
  }
}
