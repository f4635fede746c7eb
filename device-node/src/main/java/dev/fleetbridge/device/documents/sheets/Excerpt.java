package dev.fleetbridge.device.documents.sheets;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** As many rows of a range as a reply has room for. */
final class Excerpt {
  /** With the empty ones, which a reply in JSON spells out. */
  private static final int MAX_CELLS = 200_000;

  /** Fewer empty rows or columns than this at the start are kept, so that positions hold. */
  private static final int KEPT_MARGIN = 100;

  private static final int LABEL_CHARS = 6;

  private final CellArea asked;
  private final Map<Integer, Map<Integer, String>> texts = new HashMap<>();
  private int room;
  private @Nullable CellArea covered;
  private @Nullable CellArea rest;
  private @Nullable String note;

  Excerpt(CellArea asked, int room) {
    this.asked = asked;
    this.room = room;
  }

  /** False if there was no room for the row. */
  boolean add(int row, NavigableMap<Integer, String> cells) {
    CellArea before = covered != null ? covered : corner(row, cells.firstKey());
    CellArea grown = before.with(row, cells.firstKey()).with(row, cells.lastKey());
    int cost = LABEL_CHARS * (1 + grown.width() - before.width()) + grown.width();
    for (String text : cells.values()) {
      cost += text.length();
    }
    if (covered != null && (cost > room || (long) grown.width() * grown.height() > MAX_CELLS)) {
      rest = new CellArea(row, asked.left(), asked.bottom(), asked.right());
      return false;
    }
    NavigableMap<Integer, String> kept = cost > room ? start(row, cells) : cells;
    covered = before.with(row, kept.firstKey()).with(row, kept.lastKey());
    texts.put(row, kept);
    room -= cost;
    return true;
  }

  @Nullable String range() {
    return covered == null ? null : covered.toString();
  }

  @Nullable CellArea rest() {
    return rest;
  }

  @Nullable String note() {
    return note;
  }

  List<List<String>> rows() {
    CellArea area = covered;
    return area == null
        ? List.of()
        : IntStream.rangeClosed(area.top(), area.bottom())
            .mapToObj(row -> texts.getOrDefault(row, Map.of()))
            .map(
                row ->
                    IntStream.rangeClosed(area.left(), area.right())
                        .mapToObj(at -> row.getOrDefault(at, ""))
                        .toList())
            .toList();
  }

  private CellArea corner(int row, int column) {
    int top = row - asked.top() < KEPT_MARGIN ? asked.top() : row;
    int left = column - asked.left() < KEPT_MARGIN ? asked.left() : column;
    return new CellArea(top, left, top, left);
  }

  /** The cells that fit of a row that is too long for one reply, and at least one. */
  private NavigableMap<Integer, String> start(int row, NavigableMap<Integer, String> cells) {
    int used = 0;
    for (var cell : cells.entrySet()) {
      int column = cell.getKey();
      used += cell.getValue().length();
      if (column > cells.firstKey() && used + LABEL_CHARS * (column - cells.firstKey()) > room) {
        note =
            "Row %d goes on in %s."
                .formatted(row + 1, new CellArea(row, column, row, cells.lastKey()));
        return cells.headMap(column, false);
      }
    }
    return cells;
  }
}
