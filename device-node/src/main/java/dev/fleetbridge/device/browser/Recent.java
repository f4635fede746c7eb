package dev.fleetbridge.device.browser;

import java.util.LinkedHashMap;
import java.util.Map;

/** Maps that forget their least recently used entry once they are full. */
final class Recent {
  private Recent() {}

  static <K, V> Map<K, V> map(int limit) {
    return new LinkedHashMap<>(16, 0.75f, true) {
      @Override
      protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > limit;
      }
    };
  }
}
