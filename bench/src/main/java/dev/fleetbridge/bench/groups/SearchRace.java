package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Matches;
import dev.fleetbridge.bench.client.WrongReply;
import dev.fleetbridge.bench.inputs.Query;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Program;
import dev.fleetbridge.bench.systems.Searchers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of one tree. Every search, by either side, must give the matches that ripgrep first did.
 *
 * @param outside where the tree lies at first, unknown to the device
 * @param inside its place in the device's root
 */
record SearchRace(Searchers searchers, Program device, Contest contest, Path outside, Path inside) {
  private static final double INDEXED_TARGET = 5;
  private static final double SCAN_TARGET = 1.25;
  private static final double SHARE_READ_WHEN_INDEXED = 0.2;
  private static final Duration WARM_UP = Duration.ofSeconds(2);

  @FunctionalInterface
  private interface Searcher {
    Searchers.Found search(Query query) throws Exception;
  }

  /** The tree is moved into the root just before each search, and out again after it. */
  Row first(String work, Query query) throws Exception {
    Searcher ours =
        _ -> {
          Files.move(outside, inside);
          try (var client = new Clients(searchers.gateway(), 1)) {
            Searchers.Found found = searchers.ours(client, query, inside);
            if (searchers.shareRead(found) < 0.5) {
              throw new WrongReply("a search without an index", "one that skipped most files");
            }
            return found;
          } finally {
            Files.move(inside, outside);
            device.awaitQuiet();
          }
        };
    Contest.Result result = race(List.of(query), ours, outside);
    return result.within(work, SCAN_TARGET);
  }

  /** Moves the tree in to stay, and waits until the index serves it. */
  Row index(String work, Query query) throws Exception {
    Files.move(outside, inside);
    long start = System.nanoTime();
    device.await(
        "the index",
        () -> {
          try (var client = new Clients(searchers.gateway(), 1)) {
            double share = searchers.shareRead(searchers.ours(client, query, inside));
            Thread.sleep(1000);
            device.awaitQuiet();
            return share < SHARE_READ_WHEN_INDEXED;
          }
        });
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    String memory = Unit.MEGABYTES.format(device.residentMegabytes());
    return Row.note(work, seconds + " s, device " + memory);
  }

  /** The work has a %s where the case mode goes. */
  void bothCases(Table table, String work, List<Query> queries) throws Exception {
    table.add(indexed(work.replace("%s", ""), queries));
    table.add(
        indexed(work.replace("%s", ", any case"), queries.stream().map(Query::inAnyCase).toList()));
  }

  Row indexed(String work, List<Query> queries) throws Exception {
    Contest.Result result = repeated(queries);
    return result.faster(work, INDEXED_TARGET);
  }

  Row scanned(String work, List<Query> queries) throws Exception {
    Contest.Result result = repeated(queries);
    return result.within(work, SCAN_TARGET);
  }

  private Contest.Result repeated(List<Query> queries) throws Exception {
    try (var client = new Clients(searchers.gateway(), 1)) {
      return race(queries, query -> searchers.ours(client, query, inside), inside);
    }
  }

  private Contest.Result race(List<Query> queries, Searcher ours, Path folder) throws Exception {
    Searcher ripgrep = query -> searchers.ripgrep(query, folder);
    var expected = new HashMap<Query, Matches>();
    Side theirs = side(version(), ripgrep, queries, expected);
    Side mine = side("ours", ours, queries, expected);
    theirs.round().run(WARM_UP);
    mine.round().run(WARM_UP);
    return contest.times(List.of(mine), List.of(theirs));
  }

  /** One step runs every query and counts their mean, so that a slow one cannot hide. */
  private static Side side(
      String name, Searcher searcher, List<Query> queries, Map<Query, Matches> expected) {
    return Side.repeating(
        name,
        () -> {
          long nanos = 0;
          for (Query query : queries) {
            Searchers.Found found = searcher.search(query);
            found.matches().mustEqual(expected.computeIfAbsent(query, _ -> found.matches()));
            nanos += found.nanos();
          }
          return nanos / queries.size();
        });
  }

  private String version() throws IOException, InterruptedException {
    return searchers.lab().run("rg", "--version").text().lines().findFirst().orElseThrow();
  }
}
