package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.linux.Syscall;
import java.util.Arrays;

/**
 * Takes stamps in one folder after another. Opening a folder costs as much as several stamps, and
 * most folders are small, so it keeps one open and looks down from there while that is cheaper.
 *
 * <p>A link that has just replaced a folder on the way is followed. That shows nothing: a stamp is
 * only compared with one of a known file. It serves one thread, during one search.
 */
public final class Lookout implements AutoCloseable {
  /** Opening a folder costs about as much as passing through this many. */
  private static final int STEPS_PER_OPENING = 24;

  private final Stamps stamps = new Stamps();

  /** Both end in a slash, unless they are empty. */
  private byte[] opened = {};

  private byte[] way = {};
  private int descriptor = -1;

  /** Turns to a folder in which this many stamps will be taken. */
  public void turnTo(View view, int files) {
    byte[] path = view.pathBytes();
    if (descriptor < 0 || !isBelowOpened(path) || stepsTo(path) * files > STEPS_PER_OPENING) {
      close();
      // The parent also serves the small folders beside this one.
      opened = files > STEPS_PER_OPENING ? path : parentOf(path);
      descriptor = stamps.reach(opened);
    }
    way = Arrays.copyOfRange(path, opened.length, path.length);
  }

  /** The present stamp of that folder's entry, or {@link Stamps#NONE}. */
  public long stampOf(byte[] name) {
    return descriptor < 0 ? Stamps.NONE : stamps.of(descriptor, way, name);
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Syscall.CLOSE.call(descriptor);
      descriptor = -1;
    }
  }

  private boolean isBelowOpened(byte[] path) {
    return path.length >= opened.length
        && Arrays.equals(path, 0, opened.length, opened, 0, opened.length);
  }

  private int stepsTo(byte[] path) {
    int steps = 0;
    for (int at = opened.length; at < path.length; at++) {
      steps += path[at] == '/' ? 1 : 0;
    }
    return steps;
  }

  private static byte[] parentOf(byte[] path) {
    int length = Math.max(1, path.length - 1);
    while (path[length - 1] != '/') {
      length--;
    }
    return Arrays.copyOf(path, length);
  }
}
