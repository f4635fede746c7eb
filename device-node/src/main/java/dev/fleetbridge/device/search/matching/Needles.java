package dev.fleetbridge.device.search.matching;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;

/** Chooses needles of which every matching line holds at least one. */
final class Needles {

  /** What one more pass costs, expressed as the frequency of finds that would cost as much. */
  private static final double PASS = 1e-3;

  /** Needles that cost more than this are slower than running the automaton over everything. */
  static final double COST_OF_AUTOMATON = 0.007;

  static final double COST_OF_BACKTRACKING = 0.1;

  private Needles() {}

  /** None, if the best choice costs more than the engine would by itself. */
  static List<Needle> of(Requirement requirement, double engineCost) {
    List<Needle> best = merged(of(requirement));
    return cost(best) < engineCost ? best : List.of();
  }

  private static List<Needle> of(Requirement requirement) {
    return switch (requirement) {
      case Requirement.Text(String text) ->
          TextNeedle.within(text).map(List::<Needle>of).orElse(List.of());
      case Requirement.All(var parts) -> cheapestOf(parts);
      case Requirement.Any(var options) -> oneForEach(options);
    };
  }

  private static List<Needle> cheapestOf(List<Requirement> parts) {
    return parts.stream()
        .map(Needles::of)
        .filter(needles -> !needles.isEmpty())
        .min(Comparator.comparingDouble(needles -> cost(merged(needles))))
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

  /** Looks for the longer texts in one pass, if that is cheaper than one for each. */
  private static List<Needle> merged(List<Needle> needles) {
    var keywords = new ArrayList<TextNeedle>();
    var merged = new ArrayList<Needle>();
    for (Needle needle : needles) {
      if (needle instanceof TextNeedle text
          && text.isAscii()
          && text.length() >= KeywordsNeedle.MIN_LENGTH) {
        keywords.add(text);
      } else {
        merged.add(needle);
      }
    }
    if (keywords.size() < 2) {
      return needles;
    }
    merged.add(new KeywordsNeedle(keywords));
    return cost(merged) < cost(needles) ? merged : needles;
  }

  private static double cost(List<Needle> needles) {
    return needles.stream()
        .mapToDouble(needle -> PASS * needle.passes() + needle.frequency())
        .sum();
  }
}
