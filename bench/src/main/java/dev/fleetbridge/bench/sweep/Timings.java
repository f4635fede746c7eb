package dev.fleetbridge.bench.sweep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.measuring.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times cases through some ways, and keeps the table of them. */
public final class Timings {
  /** Ten times the input may take ten times as long, and a fifth more for noise. */
  private static final int MAX_GROWTH = 12;

  private final List<Way> ways;
  private final Table table;
  private final List<List<String>> lines = new ArrayList<>();
  private final Set<String> timed = new HashSet<>();
  private double mostGrowth;
  private String fastestGrowing = "none";

  /** Makes the cases of one area. Every desk gets the same ones, in the same order. */
  @FunctionalInterface
  public interface Area {
    List<Case> at(Desk desk) throws Exception;
  }

  public Timings(List<Way> ways, Table table) {
    this.ways = ways;
    this.table = table;
    lines.add(
        Stream.of(
                Stream.of("Tool", "Usual input"),
                ways.stream().map(way -> way.name() + ", ms"),
                Stream.of("Growth"))
            .flatMap(cells -> cells)
            .toList());
  }

  public void time(Area area) throws Exception {
    var cases = new HashMap<Desk, List<Case>>();
    for (Desk desk : ways.stream().flatMap(way -> way.desks().stream()).distinct().toList()) {
      cases.put(desk, area.at(desk));
    }
    List<Case> usual = requireNonNull(cases.get(ways.getFirst().desks().getFirst()));
    for (int i = 0; i < usual.size(); i++) {
      int index = i;
      try {
        time(usual.get(i), desk -> requireNonNull(cases.get(desk)).get(index));
      } catch (Exception failure) {
        table.addFailure(usual.get(i).tool(), failure);
      }
    }
  }

  private void time(Case usual, Function<Desk, Case> at) throws Exception {
    int sizes = usual.input().isEmpty() ? 1 : 2;
    // Loading and compiling the tool's code is not what is measured.
    ways.getFirst().medianMillis(at.apply(ways.getFirst().desks().get(sizes - 1)));
    var line = new ArrayList<>(List.of(usual.tool(), usual.input()));
    var growths = new ArrayList<Double>();
    for (Way way : ways) {
      var times = new ArrayList<Double>();
      for (Desk desk : way.desks().subList(0, way.barred().containsKey(usual.tool()) ? 0 : sizes)) {
        times.add(way.medianMillis(at.apply(desk)));
      }
      line.add(times.isEmpty() ? "none" : times.stream().map(Unit::digits).collect(joining(" → ")));
      if (times.size() == 2) {
        growths.add(times.getLast() / times.getFirst());
      }
    }
    line.add(growths.isEmpty() ? "" : noteGrowth(usual, growths));
    lines.add(line);
    timed.add(usual.tool());
    System.err.println("    " + String.join(" | ", line));
  }

  /** The second largest of the ways' figures, so that one disturbed sample does not decide. */
  private String noteGrowth(Case usual, List<Double> growths) {
    growths.sort(Comparator.reverseOrder());
    double growth = growths.get(Math.min(1, growths.size() - 1));
    if (growth > mostGrowth) {
      mostGrowth = growth;
      fastestGrowing = usual.tool() + " from " + usual.input();
    }
    return Unit.TIMES.format(growth);
  }

  /** Fails the run for each of these tools that was not timed. */
  public void require(Stream<String> tools) {
    tools
        .distinct()
        .filter(tool -> !timed.contains(tool))
        .forEach(
            tool ->
                table.addFailure(
                    tool, new IllegalStateException("The sweep has no time for this tool.")));
  }

  public void report() {
    System.out.println(Table.markdown(lines) + "\n");
    ways.forEach(
        way ->
            way.barred()
                .forEach(
                    (tool, why) ->
                        System.out.println(
                            "No " + tool + " through " + way.name() + ": " + why + "\n")));
    String through = ways.stream().map(Way::name).collect(joining(", "));
    table.add(Row.note("Tools timed through " + through, Integer.toString(timed.size())));
    table.add(
        Row.under(
            "Most growth on ten times the input: " + fastestGrowing,
            new Figure("ours", mostGrowth, Unit.TIMES),
            MAX_GROWTH));
  }
}
