package dev.fleetbridge.device.confinement;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Warns of approved changes to protected files. A running sandbox loses its read-only mount of a
 * file that is replaced, so guarded commands have to end first.
 */
public final class ApprovedChanges {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  ApprovedChanges() {}

  /**
   * Runs the listener before each such change, on the thread that makes it. It may block briefly.
   */
  public void beforeEach(Runnable listener) {
    listeners.add(listener);
  }

  public void announce() {
    listeners.forEach(Runnable::run);
  }
}
