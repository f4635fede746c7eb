package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.search.index.IndexQuery;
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
  private static final int ENTRIES_PER_TASK = 64;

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
  public void search(
      Position position, List<KnownEntry> entries, Lane lane, Findings findings, List<Task> later) {
    var wanted = new ArrayList<KnownEntry>(entries.size());
    for (KnownEntry entry : entries) {
      if (entry.kind() == Kind.FILE && position.accepts(files, entry.name())) {
        wanted.add(entry);
      }
    }
    for (int from = 0; from < wanted.size(); from += ENTRIES_PER_TASK) {
      int to = Math.min(from + ENTRIES_PER_TASK, wanted.size());
      later.add(scanOf(position, wanted.subList(from, to)));
    }
  }

  private Task scanOf(Position position, List<KnownEntry> entries) {
    return lane -> scan(position, entries, lane);
  }

  private Task.Done scan(Position position, List<KnownEntry> entries, Lane lane) {
    var findings = new Findings();
    if (!lane.visit(position, "", findings)) {
      return new Task.Done(findings, List.of());
    }
    int done = 0;
    try (Folder folder = inventory.open(position.view())) {
      while (done < entries.size()
          && findings.weight() < TASK_WEIGHT
          && !findings.exceed(call.maxResults())) {
        KnownEntry entry = entries.get(done++);
        if (lane.visit(position, entry.name(), findings)) {
          scan(position, folder, entry, lane, findings);
        }
      }
    } catch (DiskException failure) {
      findings.skip(position.pathOf(""), failure);
      done = entries.size();
    }
    List<KnownEntry> rest = entries.subList(done, entries.size());
    return new Task.Done(findings, rest.isEmpty() ? List.of() : List.of(scanOf(position, rest)));
  }

  private void scan(
      Position position, Folder folder, KnownEntry entry, Lane lane, Findings findings) {
    IndexQuery.Answer answer =
        position.view().trust().coversContent()
            ? index.ask(folder, entry, lane.stamps())
            : IndexQuery.Answer.MUST_READ;
    switch (answer) {
      case NO_MATCH -> findings.countFile();
      case BINARY -> findings.countBinary();
      case MUST_READ -> read(position, folder, entry.name(), lane, findings);
    }
  }

  private void read(Position position, Folder folder, String name, Lane lane, Findings findings) {
    TextChunks chunks = lane.chunks();
    LineFinder finder = lane.finder(pattern);
    try (OpenFile file = folder.file(name)) {
      findings.countRead();
      if (!chunks.open(file)) {
        findings.countBinary();
        return;
      }
      findings.countFile();
      if (!chunks.cannotMatch(finder)) {
        new FileMatches(position.pathOf(name), call, findings).collect(chunks, finder, lane);
      }
    } catch (IOException failure) {
      findings.skip(position.pathOf(name), failure);
    } catch (StackOverflowError tooDeep) {
      findings.skip(position.pathOf(name), "a line is too long for this pattern's backtracking");
    }
  }
}
