package dev.fleetbridge.device.repo.symbols;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.Stamps;
import dev.fleetbridge.device.inventory.View;
import dev.fleetbridge.device.repo.sources.Lanes;
import dev.fleetbridge.device.repo.sources.Shelf;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.device.search.index.IndexQuery;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.device.search.matching.Requirement;
import dev.fleetbridge.protocol.tools.repo.RepoSymbols;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One repo_symbols call. Only files that hold the name are parsed, and the search index rules out
 * most.
 */
public final class Lookup {
  /** Past this, a call answers with what it has. What it parsed stays for the next. */
  private static final Duration PARSE_LIMIT = Duration.ofSeconds(20);

  private final Sources sources;
  private final Outlines outlines;
  private final RepoSymbols call;
  private final Job job;
  private final Matches matches;
  private final String clue;
  private final IndexQuery index;
  private final long deadline;
  private final AtomicInteger pending = new AtomicInteger();

  /** The files of a shelf that have to be looked at, each with its place in the walk. */
  private record Unknown(Shelf shelf, List<KnownEntry> files, List<Long> orders) {}

  public Lookup(Sources sources, Outlines outlines, RepoSymbols call, Job job) {
    this.sources = sources;
    this.outlines = outlines;
    this.call = call;
    this.job = job;
    matches = new Matches(call);
    clue = matches.clue();
    Requirement required =
        clue.isEmpty()
            ? new Requirement.All(List.of())
            : LinePattern.literal(clue, true).requirement();
    index = new IndexQuery(required, () -> {});
    deadline = System.nanoTime() + Math.min(PARSE_LIMIT.toNanos(), job.timeLeft().toNanos() / 2);
  }

  public RepoSymbols.Result run() throws IOException {
    Sources.Walk walk = sources.walk(call.path(), false);
    matches.skip(walk.unreadable());
    var unknown = new ArrayList<Unknown>();
    long order = 0;
    for (Shelf shelf : walk.shelves()) {
      if (!matches.isSettledAt(order)) {
        Unknown rest = recall(shelf, order);
        if (!rest.files().isEmpty()) {
          unknown.add(rest);
        }
      }
      order += shelf.files().size();
    }
    Lanes.each(unknown, Lanes.PROCESSORS, job, this::read);
    return matches.result(walk.top().toString(), pending.get());
  }

  private Unknown recall(Shelf shelf, long firstOrder) {
    var unknown = new Unknown(shelf, new ArrayList<>(), new ArrayList<>());
    long order = firstOrder;
    for (KnownEntry file : shelf.files()) {
      FileMemo memo = call.refresh() ? FileMemo.renew(file) : FileMemo.of(file);
      Outline outline = memo.outline();
      if (outline != null) {
        matches.add(shelf, file, order, outline);
      } else if (memo.language() != null && !memo.lacks(clue, index)) {
        unknown.files().add(file);
        unknown.orders().add(order);
      }
      order++;
    }
    return unknown;
  }

  private void read(Unknown unknown) {
    View view = unknown.shelf().view();
    List<KnownEntry> files = unknown.files();
    if (matches.isSettledAt(unknown.orders().getFirst())) {
      return;
    }
    try (Folder folder = sources.inventory().open(view)) {
      var stamps = view.trust().coversContent() ? new Stamps() : null;
      for (int i = 0; i < files.size() && !matches.isSettledAt(unknown.orders().get(i)); i++) {
        KnownEntry file = files.get(i);
        if (stamps != null && isRuledOut(folder, file, stamps)) {
          continue;
        }
        if (System.nanoTime() - deadline > 0) {
          pending.incrementAndGet();
          continue;
        }
        Outline outline = outlines.read(view, folder, file, clue, call.refresh());
        if (outline != null) {
          matches.add(unknown.shelf(), file, unknown.orders().get(i), outline);
        }
      }
    } catch (DiskException failure) {
      matches.skip(Inventory.isGone(failure) ? 0 : files.size());
    }
  }

  private boolean isRuledOut(Folder folder, KnownEntry file, Stamps stamps) {
    FileMemo memo = FileMemo.of(file);
    long[] summary = file.summary();
    if (index.ask(List.of(file), name -> stamps.of(folder, name))[0]
        == IndexQuery.Answer.MUST_READ) {
      return false;
    }
    // The indexer may have put another in its place meanwhile.
    memo.vouchFor(Arrays.equals(summary, file.summary()) ? summary : null);
    return true;
  }
}
