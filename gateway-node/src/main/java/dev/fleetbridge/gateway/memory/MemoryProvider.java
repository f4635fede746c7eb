package dev.fleetbridge.gateway.memory;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import java.util.List;
import java.util.function.Consumer;

/** Where memories are kept. Every method blocks, sees one project only, and refuses if it fails. */
public interface MemoryProvider {
  /** Items in the order of their making, and for each the cursor of what follows it. */
  record Page(List<MemoryItem> items, List<Long> cursors) {}

  /** A few words on its state. */
  String health(String project);

  /** Returns the item as it is kept. */
  MemoryItem remember(String project, MemoryItem item);

  /** Adds those that it does not hold yet, and says how many they were. */
  int addAll(String project, List<MemoryItem> items);

  /** Keeps what capture saw. Each that has been kept is passed to {@code kept}. */
  void observe(String project, List<Observation> seen, Consumer<Observation> kept);

  /** The best matches first. */
  List<MemoryItem> search(String project, String query, int limit);

  /** The latest items that were remembered on purpose, newest first. */
  List<MemoryItem> newest(String project, int limit);

  /**
   * The items after a cursor, which is 0 at the start: this many, or more than any export holds.
   */
  Page after(String project, long cursor, int limit);

  /** Returns how many items went. */
  int forget(String project, MemoryForget which);

  /** Deletes what has expired, in every project, unless the provider does that by itself. */
  default void sweep() {}

  /** The refusal of an import that got part of the way. */
  static Refusal stoppedAfter(int added, Problem why) {
    return new Refusal(
        why.code(),
        why.message() + " " + Wording.count(added, "item") + " had been imported.",
        why.remedy() + " A repeated import adds nothing twice.");
  }
}
