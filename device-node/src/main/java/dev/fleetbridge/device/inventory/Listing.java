package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.Entry;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A folder's entries at one moment, sorted by name. */
final class Listing {
  static final Listing EMPTY = new Listing(List.of(), List.of(), Trust.NONE, -1);

  final List<KnownEntry> visible;
  final List<Entry> hidden;
  final Trust trust;

  /** The folder's version just before it was read. */
  final long version;

  /** Worked out on first need, since a device without commands never asks. */
  volatile GuardedPaths.@Nullable Level guarded;

  Listing(List<KnownEntry> visible, List<Entry> hidden, Trust trust, long version) {
    this.visible = visible;
    this.hidden = hidden;
    this.trust = trust;
    this.version = version;
  }

  @Nullable KnownEntry find(String name) {
    int at =
        Collections.binarySearch(
            visible, KnownEntry.ofFile(name), Comparator.comparing(KnownEntry::name));
    return at < 0 ? null : visible.get(at);
  }

  int size() {
    return visible.size() + hidden.size();
  }
}
