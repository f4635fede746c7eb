package dev.fleetbridge.protocol;

import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Ids of things that live on one device: calls, searches, sessions, changes. A handle starts with
 * its device's name, so a caller who passes one on need not name the device again. It is no secret:
 * whoever owns the thing checks the caller.
 */
public final class Handles {
  private static final char SEPARATOR = '_';

  private Handles() {}

  public static String create(String device) {
    return of(device, HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  /** The same id on another device, so that the parts of one call are told by one word. */
  public static String onDevice(String handle, String device) {
    return device + handle.substring(handle.lastIndexOf(SEPARATOR));
  }

  public static Optional<String> deviceOf(String handle) {
    int end = handle.lastIndexOf(SEPARATOR);
    return end > 0 ? Optional.of(handle.substring(0, end)) : Optional.empty();
  }

  /** The random part, by which the thing is kept on its device. */
  public static String keyOf(String handle) {
    return handle.substring(handle.lastIndexOf(SEPARATOR) + 1);
  }

  public static String of(String device, String key) {
    return device + SEPARATOR + key;
  }
}
