package dev.fleetbridge.device.documents.markdown;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Shares a page's width among the columns of a table. */
public final class ColumnWidths {
  private ColumnWidths() {}

  /**
   * Each column gets room for its longest word first, and the rest goes where lines would wrap.
   *
   * @param measure the width of a cell that holds this text on one line
   */
  public static double[] of(Block.Table table, double total, ToDoubleFunction<List<Span>> measure) {
    int count = table.columns().size();
    double[] least = new double[count];
    double[] most = new double[count];
    for (List<List<Span>> row : table.rows()) {
      for (int i = 0; i < count; i++) {
        most[i] = Math.max(most[i], measure.applyAsDouble(row.get(i)));
        least[i] = Math.max(least[i], measure.applyAsDouble(longestWord(row.get(i))));
      }
    }
    // One endless word, or a script without spaces, must not squeeze the other columns.
    Arrays.setAll(least, i -> Math.min(least[i], Math.max(total / count, total / 4)));
    double needed = Arrays.stream(least).sum();
    double wanted = Arrays.stream(most).sum();
    double[] widths = new double[count];
    if (wanted <= total) {
      Arrays.setAll(widths, i -> most[i] * total / wanted);
    } else if (needed >= total) {
      Arrays.setAll(widths, i -> least[i] * total / needed);
    } else {
      Arrays.setAll(
          widths, i -> least[i] + (most[i] - least[i]) * (total - needed) / (wanted - needed));
    }
    return widths;
  }

  private static List<Span> longestWord(List<Span> cell) {
    return cell.stream()
        .flatMap(span -> Stream.of(span.text().split(" ")).map(span::saying))
        .max(Comparator.comparingInt(word -> word.text().length()))
        .stream()
        .toList();
  }
}
