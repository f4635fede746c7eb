package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.inputs.SourceTree;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.systems.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What was asked of one group, and where its results go.
 *
 * @param tree the source text to search, in place of the default
 */
public record Run(Set<String> rows, boolean quick, long seed, Optional<Path> tree, Table table) {
  private static final int QUICK_DIVISOR = 4;

  /** Measures one named row, which may give several lines. */
  @FunctionalInterface
  interface Measurement {
    void addTo(Table table) throws Exception;
  }

  boolean wants(String... anyOf) {
    return Stream.of(anyOf).anyMatch(rows::contains);
  }

  /** Measures the row if it was asked for. A failure is recorded and the run goes on. */
  void row(String name, Measurement measurement) {
    if (wants(name)) {
      System.err.println("  " + name);
      try {
        measurement.addTo(table);
      } catch (Exception failure) {
        table.addFailure(name, failure);
      }
    }
  }

  /** A time of the full run, or its share in a quick one. */
  Duration millis(int full) {
    return Duration.ofMillis(quick ? full / QUICK_DIVISOR : full);
  }

  Contest contest(int heatMillis, int roundMillis, int rounds) {
    return new Contest(
        millis(heatMillis), millis(roundMillis), quick ? Math.min(rounds, 3) : rounds);
  }

  SourceTree sourceTree(Lab lab, Path target) throws IOException {
    return tree.isPresent()
        ? SourceTree.copyOf(tree.get(), target)
        : SourceTree.ofJdkAndPackages(lab.peers(), target);
  }
}
