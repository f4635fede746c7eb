package dev.fleetbridge.device.documents.sheets;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.poi.ss.formula.EvaluationName;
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

  private record Following(int sheet, Cell cell, int name) {}

  private static final Set<String> READS_ANYWHERE = Set.of("INDIRECT", "OFFSET");

  private final XlsxBook book;
  private final Formulas formulas;
  private final Region written;

  /** By sheet, column and row. */
  private final Map<Integer, NavigableMap<Integer, NavigableMap<Integer, Cell>>> index =
      new HashMap<>();

  private final Map<Region, Boolean> regions = new HashMap<>();
  private final IdentityHashMap<Cell, Boolean> cells = new IdentityHashMap<>();

  /** The names whose definitions are being followed. A LAMBDA may call itself. */
  private final Set<Following> following = new HashSet<>();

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
              || readsChange(
                  sheet, cell, requireNonNull(cell.formula()), () -> formulas.parse(sheet, cell));
    } catch (RuntimeException | StackOverflowError unreadable) {
      stale = true;
    }
    cells.put(cell, stale);
    return stale;
  }

  /** POI rejects much that Excel has learned since 2007. Such a formula is judged term by term. */
  private boolean readsChange(int sheet, Cell owner, String text, Supplier<Ptg[]> parsed) {
    Ptg[] tokens;
    try {
      tokens = parsed.get();
    } catch (RuntimeException unknownSyntax) {
      return FormulaText.terms(text).stream().anyMatch(term -> termReadsChange(sheet, owner, term));
    }
    return readsChange(sheet, owner, tokens);
  }

  private boolean termReadsChange(int sheet, Cell owner, String term) {
    if (!term.endsWith("(")) {
      return readsChange(sheet, owner, formulas.parse(sheet, owner.row(), term));
    }
    String function = term.substring(0, term.length() - 1);
    EvaluationName lambda = formulas.getName(function, sheet);
    return lambda != null
        ? nameReadsChange(sheet, owner, lambda.createPtg().getIndex())
        : READS_ANYWHERE.contains(function.toUpperCase(Locale.ROOT))
            || function.contains(":")
            || function.contains("!");
  }

  private boolean nameReadsChange(int sheet, Cell owner, int name) {
    var step = new Following(sheet, owner, name);
    if (!following.add(step)) {
      return false;
    }
    try {
      return readsChange(
          sheet, owner, formulas.definitionAt(name), formulas.nameAt(name)::getNameDefinition);
    } finally {
      following.remove(step);
    }
  }

  private boolean readsChange(int sheet, Cell owner, Ptg[] tokens) {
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
            case NamePtg name -> nameReadsChange(sheet, owner, name.getIndex());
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
