package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.Lookout;
import dev.fleetbridge.device.inventory.Selection;
import dev.fleetbridge.device.search.index.IndexQuery;
import dev.fleetbridge.device.search.index.IndexQuery.Answer;
import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.device.search.matching.TextChunks;
import dev.fleetbridge.protocol.tools.search.SearchCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Looks for lines, in the files that the index cannot rule out. */
final class ContentQuery implements Query {
  /** Few enough that lanes can share a large folder, and that results come steadily. */
  private static final int FILES_PER_TASK = 128;

  /** A task that has found this much hands it in before it goes on. */
  private static final int TASK_WEIGHT = 256 << 10;

  private final SearchCode call;
  private final NameFilter files;
  private final Inventory inventory;
  private final LinePattern pattern;
  private final IndexQuery index;

  ContentQuery(SearchCode call, NameFilter files, Inventory inventory, Runnable onIndexGap) {
    this.call = call;
    this.files = files;
    this.inventory = inventory;
    pattern =
        call.regex()
            ? LinePattern.regex(call.pattern(), !call.caseSensitive())
            : LinePattern.literal(call.pattern(), !call.caseSensitive());
    index = new IndexQuery(pattern.requirement(), onIndexGap);
  }

  @Override
  public int filesPerTask() {
    return FILES_PER_TASK;
  }

  @Override
  public void search(Position position, Selection selection, Lane lane, Task.Done done) {
    List<KnownEntry> wanted = selection.files();
    if (!files.acceptsAll()) {
      wanted = wanted.stream().filter(file -> position.accepts(files, file.name())).toList();
    }
    if (wanted.size() > FILES_PER_TASK) {
      for (int from = 0; from < wanted.size(); from += FILES_PER_TASK) {
        int to = Math.min(from + FILES_PER_TASK, wanted.size());
        done.next().add(taskOf(position, wanted.subList(from, to)));
      }
    } else if (!wanted.isEmpty()) {
      scan(position, wanted, lane, done);
    }
  }

  private Task taskOf(Position position, List<KnownEntry> some) {
    return lane -> {
      var done = new Task.Done();
      scan(position, some, lane, done);
      return done;
    };
  }

  private void scan(Position position, List<KnownEntry> some, Lane lane, Task.Done done) {
    Findings findings = done.findings();
    if (!lane.visit(position, "", findings)) {
      return;
    }
    List<KnownEntry> unknown =
        position.view().trust().coversContent() ? ruleOut(position, some, lane, findings) : some;
    if (!unknown.isEmpty()) {
      readAll(position, unknown, lane, done);
    }
  }

  /** Counts the files that the index answers for, and returns the others. */
  private List<KnownEntry> ruleOut(
      Position position, List<KnownEntry> some, Lane lane, Findings findings) {
    Lookout lookout = lane.lookout();
    lookout.turnTo(position.view(), some.size());
    Answer[] answers = index.ask(some, lookout::stampOf);
    var unknown = new ArrayList<KnownEntry>();
    for (int i = 0; i < answers.length; i++) {
      switch (answers[i]) {
        case NO_MATCH -> findings.countFiles(1);
        case BINARY -> findings.countBinary();
        case MUST_READ -> unknown.add(some.get(i));
      }
    }
    return unknown;
  }

  private void readAll(Position position, List<KnownEntry> some, Lane lane, Task.Done done) {
    Findings findings = done.findings();
    try (Folder folder = inventory.open(position.view())) {
      for (int i = 0; i < some.size(); i++) {
        if (findings.weight() >= TASK_WEIGHT || findings.exceed(call.maxResults())) {
          done.next().add(taskOf(position, some.subList(i, some.size())));
          return;
        }
        read(position, folder, some.get(i).name(), lane, findings);
      }
    } catch (DiskException failure) {
      findings.skip(position.pathOf(""), failure);
    }
  }

  private void read(Position position, Folder folder, String name, Lane lane, Findings findings) {
    if (!lane.visit(position, name, findings)) {
      return;
    }
    TextChunks chunks = lane.chunks();
    LineFinder finder = lane.finder(pattern);
    try (OpenFile file = folder.file(name);
        chunks) {
      findings.countRead();
      if (!chunks.open(file)) {
        findings.countBinary();
        return;
      }
      findings.countFiles(1);
      if (!chunks.cannotMatch(finder)) {
        new FileMatches(position.pathOf(name), call, findings).collect(chunks, finder, lane);
      }
    } catch (IOException failure) {
      findings.skip(position.pathOf(name), failure);
    } catch (StackOverflowError tooDeep) {
      findings.skip(position.pathOf(name), "a line is too long for this pattern's backtracking");
    } finally {
      finder.release();
    }
  }
}
