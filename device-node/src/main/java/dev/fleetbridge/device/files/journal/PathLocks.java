package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Lets changes run side by side unless one's path is, or lies inside, the other's. */
final class PathLocks {
  private final List<List<String>> held = new ArrayList<>();

  /** Takes all of the places at once, so two changes can never wait for each other. */
  List<String> acquire(List<Place> places) throws InterruptedException {
    List<String> keys = places.stream().map(PathLocks::keyOf).distinct().toList();
    synchronized (this) {
      while (held.stream().anyMatch(other -> overlap(keys, other))) {
        wait();
      }
      held.add(keys);
    }
    return keys;
  }

  synchronized void release(List<String> keys) {
    held.remove(keys);
    notifyAll();
  }

  /** A change also makes the missing folders above its path, so the key is the first of those. */
  private static String keyOf(Place place) {
    Place top = place;
    while (!top.isRoot() && !Files.exists(top.parent().path())) {
      top = top.parent();
    }
    return PathRules.fold(top.path().toString().replace('\\', '/')) + "/";
  }

  private static boolean overlap(List<String> some, List<String> others) {
    return some.stream()
        .anyMatch(
            one ->
                others.stream().anyMatch(other -> one.startsWith(other) || other.startsWith(one)));
  }
}
