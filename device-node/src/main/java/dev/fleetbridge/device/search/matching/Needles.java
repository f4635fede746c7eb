package dev.fleetbridge.device.search.matching;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** Chooses needles of which every matching line holds at least one. */
final class Needles {
  /** Each needle costs a pass over the text. With more, the automaton alone is faster. */
  private static final int MAX_NEEDLES = 10;

  /** What one more pass costs, expressed as the frequency of finds that would cost as much. */
  private static final double PASS = 1e-3;

  /** Needles that cost more than this occur in most lines, and save nothing. */
  private static final double TOO_COSTLY = 0.05;

  private Needles() {}

  /** None, if no choice would help. */
  static List<Needle> of(Requirement requirement) {
    List<Needle> best =
        switch (requirement) {
          case Requirement.Text(String text) -> Stream.ofNullable(Needle.within(text)).toList();
          case Requirement.All(var parts) -> cheapestOf(parts);
          case Requirement.Any(var options) -> oneForEach(options);
        };
    return best.size() <= MAX_NEEDLES && cost(best) < TOO_COSTLY ? best : List.of();
  }

  private static List<Needle> cheapestOf(List<Requirement> parts) {
    return parts.stream()
        .map(Needles::of)
        .filter(needles -> !needles.isEmpty())
        .min(Comparator.comparingDouble(Needles::cost))
        .orElse(List.of());
  }

  private static List<Needle> oneForEach(List<Requirement> options) {
    var all = new LinkedHashSet<Needle>();
    for (Requirement option : options) {
      List<Needle> needles = of(option);
      if (needles.isEmpty()) {
        return List.of();
      }
      all.addAll(needles);
    }
    return List.copyOf(all);
  }

  private static double cost(List<Needle> needles) {
    return needles.stream().mapToDouble(needle -> PASS + needle.frequency()).sum();
  }
}
