package dev.fleetbridge.device.documents.typesetting;

import dev.fleetbridge.device.documents.markdown.Block;
import dev.fleetbridge.device.documents.markdown.ColumnWidths;
import dev.fleetbridge.device.documents.markdown.Span;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Sets a table. Its header is repeated on each page, and only a very tall row is split. */
final class TableSetter {
  private static final double SIZE = 9.5;
  private static final double PADDING = 5;
  private static final double RULE = 0.5;

  /** A table with more columns than this is set smaller. */
  private static final double ROOMY_COLUMNS = 8;

  private final Block.Table table;
  private final Canvas canvas;
  private final Fonts fonts;
  private final double size;
  private final double padding;
  private final double leading;
  private final double[] widths;

  TableSetter(Block.Table table, Canvas canvas, Fonts fonts) {
    this.table = table;
    this.canvas = canvas;
    this.fonts = fonts;
    double scale = Math.min(1, ROOMY_COLUMNS / table.columns().size());
    size = SIZE * Math.max(scale, 0.5);
    padding = PADDING * scale;
    leading = size * 1.35;
    widths =
        ColumnWidths.of(
            table,
            Canvas.WIDTH,
            cell ->
                LineBreaker.lines(Span.bold(cell), fonts, size, Double.MAX_VALUE).stream()
                        .mapToDouble(Line::width)
                        .max()
                        .orElse(0)
                    + 2 * padding
                    + 1);
  }

  void set() throws IOException {
    List<List<Line>> header = linesOf(table.rows().getFirst().stream().map(Span::bold).toList());
    boolean repeats = heightOf(countOf(header)) < Canvas.HEIGHT / 4;
    canvas.need(heightOf(countOf(header)) + heightOf(2));
    setRow(header, true, List.of());
    for (List<List<Span>> row : table.rows().subList(1, table.rows().size())) {
      setRow(linesOf(row), false, repeats ? header : List.of());
    }
  }

  private void setRow(List<List<Line>> cells, boolean isHeader, List<List<Line>> repeated)
      throws IOException {
    int count = countOf(cells);
    for (int from = 0; from < count; ) {
      double rest = heightOf(count - from);
      if (canvas.need(rest < Canvas.HEIGHT / 3 ? rest : heightOf(2)) && !repeated.isEmpty()) {
        draw(repeated, 0, countOf(repeated), true);
      }
      int to = Math.clamp(from + (long) ((canvas.left() - 2 * padding) / leading), from + 1, count);
      draw(cells, from, to, isHeader);
      from = to;
    }
  }

  private void draw(List<List<Line>> cells, int from, int to, boolean isHeader) {
    double height = heightOf(to - from);
    if (isHeader) {
      canvas.fill(Canvas.Ink.HEADER_GROUND, 0, 0, Canvas.WIDTH, height);
    }
    double x = 0;
    for (int column = 0; column < widths.length; column++) {
      canvas.fill(Canvas.Ink.RULE, x, 0, RULE, height);
      for (int i = from; i < Math.min(to, cells.get(column).size()); i++) {
        Line line = cells.get(column).get(i);
        double spare = widths[column] - 2 * padding - line.width();
        double indent =
            switch (table.columns().get(column)) {
              case LEFT -> line.rightToLeft() ? spare : 0;
              case CENTER -> spare / 2;
              case RIGHT -> spare;
            };
        canvas.write(
            line, Canvas.Ink.TEXT, x + padding + indent, padding + (i - from) * leading, leading);
      }
      x += widths[column];
    }
    canvas.fill(Canvas.Ink.RULE, x, 0, RULE, height + RULE);
    canvas.fill(Canvas.Ink.RULE, 0, 0, x, RULE);
    canvas.fill(Canvas.Ink.RULE, 0, height, x, RULE);
    canvas.advance(height);
  }

  private List<List<Line>> linesOf(List<List<Span>> row) {
    return IntStream.range(0, widths.length)
        .mapToObj(i -> LineBreaker.lines(row.get(i), fonts, size, widths[i] - 2 * padding))
        .toList();
  }

  private static int countOf(List<List<Line>> cells) {
    return cells.stream().mapToInt(List::size).max().orElse(1);
  }

  private double heightOf(int lines) {
    return lines * leading + 2 * padding;
  }
}
