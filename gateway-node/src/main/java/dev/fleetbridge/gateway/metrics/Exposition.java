package dev.fleetbridge.gateway.metrics;

import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

/** Prometheus's text format. Every label value is a word of our own, so none needs escaping. */
final class Exposition {
  private final StringBuilder text = new StringBuilder();
  private String family = "";

  Exposition family(String name, String type, String help) {
    family = "fleetbridge_" + name;
    text.append("# HELP %s %s\n# TYPE %s %s\n".formatted(family, help, family, type));
    return this;
  }

  /** What follows the family's name: a suffix, labels, both or nothing. */
  Exposition sample(String rest, Object value) {
    text.append(family).append(rest).append(' ').append(value).append('\n');
    return this;
  }

  Exposition calls(Map<Traffic.Kind, Tally> totals) {
    var byTool = new TreeMap<String, Tally>();
    family("calls_total", "counter", "Calls that this gateway has answered.");
    totals.forEach(
        (kind, tally) -> {
          sample(
              "{tool=\"%s\",outcome=\"%s\"}".formatted(kind.tool(), kind.outcome()), tally.calls);
          byTool.computeIfAbsent(kind.tool(), _ -> new Tally()).add(tally);
        });
    family("call_duration_seconds", "histogram", "From a call's arrival to its reply.");
    byTool.forEach(this::histogram);
    return this;
  }

  private void histogram(String tool, Tally tally) {
    long within = 0;
    for (int i = 0; i < tally.buckets.length; i++) {
      within += tally.buckets[i];
      String bound = i < Tally.BOUNDS_MICROS.length ? seconds(Tally.BOUNDS_MICROS[i]) : "+Inf";
      sample("_bucket{tool=\"%s\",le=\"%s\"}".formatted(tool, bound), within);
    }
    sample("_sum{tool=\"" + tool + "\"}", seconds(tally.micros));
    sample("_count{tool=\"" + tool + "\"}", tally.calls);
  }

  private static String seconds(long micros) {
    return BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString();
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
