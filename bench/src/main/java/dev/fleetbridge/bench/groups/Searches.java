package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.inputs.Queries;
import dev.fleetbridge.bench.inputs.Query;
import dev.fleetbridge.bench.inputs.SourceTree;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import dev.fleetbridge.bench.systems.Searchers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Searches on a remote device against ripgrep, on a tree as it is or grown to 200,000 files. */
public final class Searches implements Group {
  private static final int LARGE_FILES = 200_000;
  private static final int QUICK_LARGE_FILES = 50_000;

  private final boolean isLarge;

  public Searches(boolean isLarge) {
    this.isLarge = isLarge;
  }

  @Override
  public String name() {
    return isLarge ? "large-search" : "search";
  }

  @Override
  public List<String> rows() {
    return Stream.of("first", "literal", "regex", "names", "scan").map(this::row).toList();
  }

  private String row(String kind) {
    return name() + "-" + kind;
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Path outside = lab.folder("outside").resolve("tree");
    SourceTree tree = run.sourceTree(lab, outside);
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), "--no-local");
    Program device = fleet.enrol(Map.of(), "--root", lab.folder("root"));
    String token = fleet.token("bench");
    var searchers =
        new Searchers(lab, fleet.connect(token, ""), fleet.connect(token, "?structured=true"));

    var draw =
        new Queries(
            outside,
            tree,
            run.seed(),
            query -> searchers.ripgrep(query, outside).matches().sorted().size());
    int each = isLarge || run.quick() ? 3 : 6;
    List<Query> literals = draw.literals(each);
    List<Query> regexes = draw.regexes(each);
    List<Query> names = draw.names(each);
    List<Query> scans = run.wants(row("scan")) ? draw.unindexable(each / 3) : List.of();
    if (isLarge) {
      int count = run.quick() ? QUICK_LARGE_FILES : LARGE_FILES;
      tree = tree.grownTo(count, outside, new Random(run.seed()));
    }
    lab.run("sync", "--file-system", outside);

    // One pass of ripgrep can outlast a turn of warm-up, so SearchRace has a single, longer one.
    Contest contest = run.contest(0, 300, isLarge ? 3 : 5);
    Path inside = lab.folder("root").resolve("tree");
    var race = new SearchRace(searchers, device, contest, outside, inside);
    String size = "; " + tree.describe();
    run.row(
        row("first"),
        table -> table.add(race.first("First search_code" + size, literals.getFirst())));
    if (run.rows().equals(Set.of(row("first")))) {
      return;
    }
    run.table().add(race.index("Index built in" + size, literals.getFirst()));
    run.row(
        row("literal"), table -> race.bothCases(table, "search_code, literal%s" + size, literals));
    run.row(row("regex"), table -> race.bothCases(table, "search_code, regex%s" + size, regexes));
    run.row(row("names"), table -> table.add(race.indexed("search_files" + size, names)));
    run.row(row("scan"), table -> table.add(race.scanned("search_code, no literal" + size, scans)));
  }
}
