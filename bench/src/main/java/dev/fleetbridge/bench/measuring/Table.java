package dev.fleetbridge.bench.measuring;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The results of a run, as Markdown. */
public final class Table {
  private final List<Row> rows = new ArrayList<>(List.of(Row.HEADINGS));
  private boolean hasFailure;

  public Table() {}

  public void add(Row row) {
    rows.add(row);
    System.err.println("  = " + String.join(" | ", row.cells()));
  }

  public void addFailure(String work, Exception cause) {
    hasFailure = true;
    add(Row.failed(work));
    System.err.println("    " + cause);
  }

  public boolean hasFailure() {
    return hasFailure;
  }

  public String render() {
    return markdown(rows.stream().map(Row::cells).toList());
  }

  /** The first row holds the headings. */
  public static String markdown(List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    Arrays.setAll(widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0));
    var lines = new ArrayList<String>();
    rows.forEach(row -> lines.add(line(row, widths)));
    lines.add(1, line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths));
    return String.join("\n", lines);
  }

  private static String line(List<String> cells, int[] widths) {
    return IntStream.range(0, widths.length)
        .mapToObj(i -> cells.get(i) + " ".repeat(widths[i] - cells.get(i).length()))
        .collect(joining(" | ", "| ", " |"));
  }
}
