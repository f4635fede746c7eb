package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.poi.ss.formula.ptg.AbstractFunctionPtg;
import org.apache.poi.ss.formula.ptg.AreaPtgBase;
import org.apache.poi.ss.formula.ptg.NamePtg;
import org.apache.poi.ss.formula.ptg.NameXPxg;
import org.apache.poi.ss.formula.ptg.Ptg;
import org.apache.poi.ss.formula.ptg.Pxg3D;
import org.apache.poi.ss.formula.ptg.RangePtg;
import org.apache.poi.ss.formula.ptg.RefPtgBase;

/** Finds the formulas whose stored results a write makes wrong. In doubt, a formula is one. */
final class Dependents {
  private record Region(int sheet, CellArea area) {}

  private static final Set<String> READS_ANYWHERE = Set.of("INDIRECT", "OFFSET");
  private static final Pattern OTHER_WORKBOOK_ONLY = Pattern.compile("'?\\[\\d+][^!]*![$\\w:]+");

  private final XlsxBook book;
  private final Formulas formulas;
  private final Region written;

  /** By sheet, column and row. */
  private final Map<Integer, NavigableMap<Integer, NavigableMap<Integer, Cell>>> index =
      new HashMap<>();

  private final Map<Region, Boolean> regions = new HashMap<>();
  private final IdentityHashMap<Cell, Boolean> cells = new IdentityHashMap<>();

  private Dependents(XlsxBook book, Formulas formulas, Region written) {
    this.book = book;
    this.formulas = formulas;
    this.written = written;
  }

  /** Those of each sheet, among the formulas given for it. */
  static Map<Integer, List<Cell>> of(
      XlsxBook book, Formulas formulas, Map<Integer, List<Cell>> all, int sheet, CellArea area) {
    var search = new Dependents(book, formulas, new Region(sheet, area));
    all.forEach((at, found) -> found.forEach(cell -> search.add(at, cell)));
    var stale = new HashMap<Integer, List<Cell>>();
    all.forEach(
        (at, found) ->
            stale.put(at, found.stream().filter(cell -> search.isStale(at, cell)).toList()));
    return stale;
  }

  private void add(int sheet, Cell cell) {
    index
        .computeIfAbsent(sheet, _ -> new TreeMap<>())
        .computeIfAbsent(cell.column(), _ -> new TreeMap<>())
        .put(cell.row(), cell);
  }

  private boolean isStale(int sheet, Cell cell) {
    Boolean known = cells.putIfAbsent(cell, false); // A circle ends here.
    if (known != null) {
      return known;
    }
    boolean stale;
    try {
      stale =
          (sheet == written.sheet && written.area.holds(cell.row(), cell.column()))
              || readsChange(sheet, formulas.parse(sheet, cell));
    } catch (RuntimeException | StackOverflowError unreadable) {
      stale = !OTHER_WORKBOOK_ONLY.matcher(requireNonNull(cell.formula())).matches();
    }
    cells.put(cell, stale);
    return stale;
  }

  private boolean readsChange(int sheet, Ptg[] tokens) {
    for (Ptg token : tokens) {
      boolean changed =
          switch (token) {
            case RefPtgBase cell ->
                hasChanged(
                    sheet,
                    token,
                    new CellArea(cell.getRow(), cell.getColumn(), cell.getRow(), cell.getColumn()));
            case AreaPtgBase area ->
                hasChanged(
                    sheet,
                    token,
                    new CellArea(
                        area.getFirstRow(),
                        area.getFirstColumn(),
                        area.getLastRow(),
                        area.getLastColumn()));
            case NamePtg name ->
                readsChange(sheet, formulas.nameAt(name.getIndex()).getNameDefinition());
            case NameXPxg name -> name.getSheetName() != null;
            case AbstractFunctionPtg function -> READS_ANYWHERE.contains(function.getName());
            default -> token instanceof RangePtg;
          };
      if (changed) {
        return true;
      }
    }
    return false;
  }

  private boolean hasChanged(int ownSheet, Ptg token, CellArea area) {
    int first = token instanceof Pxg3D named ? book.indexOf(named.getSheetName()) : ownSheet;
    int last =
        token instanceof Pxg3D named && named.getLastSheetName() != null
            ? book.indexOf(named.getLastSheetName())
            : first;
    for (int sheet = first; sheet <= last; sheet++) {
      var region = new Region(sheet, area);
      Boolean changed = regions.get(region);
      if (changed == null) {
        changed = (sheet == written.sheet && area.meets(written.area)) || holdsStale(sheet, area);
        regions.put(region, changed);
      }
      if (changed) {
        return true;
      }
    }
    return false;
  }

  private boolean holdsStale(int sheet, CellArea area) {
    var columns = index.getOrDefault(sheet, Collections.emptyNavigableMap());
    for (NavigableMap<Integer, Cell> column :
        columns.subMap(area.left(), true, area.right(), true).values()) {
      for (Cell cell : column.subMap(area.top(), true, area.bottom(), true).values()) {
        if (isStale(sheet, cell)) {
          return true;
        }
      }
    }
    return false;
  }
}
