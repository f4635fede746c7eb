package dev.fleetbridge.device.search;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.search.scanning.Findings;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Predicate;

/** The searches that a device remembers, and the bounds on them. It belongs to one actor. */
final class Searches {
  static final int MAX_RUNNING = 16;
  static final int MAX_RUNNING_PER_CALLER = 8;
  static final int MAX_KEPT_PER_CALLER = 20;

  private static final int MAX_KEPT = 100;
  private static final long MAX_KEPT_WEIGHT = 2 * Findings.MAX_WEIGHT;

  private final SequencedMap<String, Search> byId = new LinkedHashMap<>();

  void admit(Search search) {
    String caller = search.job().caller();
    if (count(Search::isRunning) >= MAX_RUNNING
        || count(other -> other.isRunning() && belongs(other, caller)) >= MAX_RUNNING_PER_CALLER) {
      throw new Refusal(
          ErrorCode.BUSY,
          "Too many searches are running (%d for a caller, %d in all), so this one did not start."
              .formatted(MAX_RUNNING_PER_CALLER, MAX_RUNNING),
          "Wait for one to end, or end one with stop_search.");
    }
    byId.values().removeIf(Search::wasRefused);
    byId.put(search.id(), search);
    if (count(other -> belongs(other, caller)) > MAX_KEPT_PER_CALLER) {
      forgetOldest(other -> belongs(other, caller));
    }
    boolean forgot = true;
    while (forgot && (byId.size() > MAX_KEPT || weight() > MAX_KEPT_WEIGHT)) {
      forgot = forgetOldest(_ -> true);
    }
  }

  /** Another caller's search looks like one that does not exist. */
  Search find(String id, Job job) {
    Search search = byId.get(id);
    if (search == null || !job.owns(search.job().caller())) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "You have no search with that search_id. Old searches are forgotten.",
          "See list_searches, or search again.");
    }
    return search;
  }

  List<Search> of(Job job) {
    return byId.values().stream()
        .filter(search -> job.owns(search.job().caller()) && !search.wasRefused())
        .toList();
  }

  void forgetEnded() {
    byId.values().removeIf(search -> !search.isRunning());
  }

  private boolean forgetOldest(Predicate<Search> among) {
    Optional<Search> oldest =
        byId.values().stream()
            .filter(search -> !search.isRunning() && among.test(search))
            .findFirst();
    oldest.ifPresent(search -> byId.remove(search.id()));
    return oldest.isPresent();
  }

  private long count(Predicate<Search> which) {
    return byId.values().stream().filter(which).count();
  }

  private long weight() {
    return byId.values().stream().mapToLong(Search::weight).sum();
  }

  private static boolean belongs(Search search, String caller) {
    return search.job().caller().equals(caller);
  }
}
