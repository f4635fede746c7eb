package dev.fleetbridge.device.search.index;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.KnownFolder;
import dev.fleetbridge.device.inventory.Selection;
import dev.fleetbridge.device.inventory.Stamps;
import dev.fleetbridge.device.inventory.Trust;
import dev.fleetbridge.device.inventory.View;
import dev.fleetbridge.device.search.matching.TextChunks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** One walk over the files that a default search reads, summarising those that have changed. */
final class IndexPass {
  /** A larger file is mostly a log that grows, and would be read again on every pass. */
  private static final long MAX_FILE_BYTES = 64 << 20;

  private final Inventory inventory;
  private final Budget budget;
  private final Stamps stamps = new Stamps();
  private final Grams grams = new Grams();
  private final TextChunks chunks = new TextChunks(() -> {});
  private final Deque<View> pending = new ArrayDeque<>();

  IndexPass(Inventory inventory, Budget budget) {
    this.inventory = inventory;
    this.budget = budget;
  }

  /** It ends early if the thread is interrupted. What cannot be read is left to the searches. */
  void run(Path root) {
    try {
      pending.push(inventory.view(root));
    } catch (DiskException unreadable) {
      return;
    }
    while (!pending.isEmpty() && !Thread.currentThread().isInterrupted()) {
      View view = pending.pop();
      if (view.trust() != Trust.NONE) {
        visit(view);
      }
    }
  }

  private void visit(View view) {
    Selection selection = view.select(false, false);
    release(view.leftOutOf(selection));
    for (KnownFolder folder : selection.folders()) {
      try {
        if (!inventory.isRoot(folder.path())) {
          pending.push(inventory.enter(view, folder));
        }
      } catch (DiskException unreadable) {
        // A search that gets there names it.
      }
    }
    if (view.trust().coversContent()) {
      try (Folder folder = inventory.open(view)) {
        for (KnownEntry entry : selection.files()) {
          if (!stillHolds(folder, entry)) {
            summarise(folder, entry);
          }
        }
      } catch (DiskException unreadable) {
        // The same.
      }
    }
  }

  /** Frees the summaries of what has become ignored, which the budget no longer counts. */
  private void release(List<KnownEntry> leftOut) {
    var entries = new ArrayDeque<>(leftOut);
    while (!entries.isEmpty()) {
      KnownEntry entry = entries.pop();
      KnownFolder folder = entry.folder();
      if (folder == null) {
        entry.setSummary(null);
      } else if (!inventory.isRoot(folder.path())) {
        entries.addAll(folder.rememberedEntries());
      }
    }
  }

  private boolean stillHolds(Folder folder, KnownEntry entry) {
    long[] summary = entry.summary();
    if (summary == null
        || !Summaries.isUsable(summary)
        || Summaries.stampOf(summary) != stamps.of(folder, NameBytes.encode(entry.name()))) {
      return false;
    }
    if (!budget.take(Summaries.isBinary(summary) ? 0 : stamps.lastSize(), summary.length - 1)) {
      entry.replaceSummary(summary, Summaries.DECLINED);
    }
    return true;
  }

  /** A notice of a write that was under way meanwhile clears the claim, and so the result. */
  private void summarise(Folder folder, KnownEntry entry) {
    long[] claim = new long[0];
    entry.setSummary(claim);
    try (OpenFile file = folder.file(entry.name());
        chunks) {
      long size = file.opened().size();
      if (size > MAX_FILE_BYTES || budget.isSpentFor(size)) {
        entry.replaceSummary(claim, Summaries.DECLINED);
        return;
      }
      long stamp = stamps.settle(file);
      entry.replaceSummary(claim, stamp == Stamps.NONE ? null : summaryOf(file, stamp));
    } catch (IOException unreadable) {
      entry.replaceSummary(claim, Summaries.DECLINED);
    }
  }

  private long[] summaryOf(OpenFile file, long stamp) throws IOException {
    if (!chunks.open(file)) {
      return budget.take(0, 0) ? Summaries.ofBinary(stamp) : Summaries.DECLINED;
    }
    grams.clear();
    while (chunks.next()) {
      grams.add(chunks.text(), chunks.start(), chunks.end());
    }
    long size = file.opened().size();
    int words = budget.wordsFor(size, grams.count());
    return words > 0 && budget.take(size, words)
        ? Summaries.of(stamp, grams, words)
        : Summaries.DECLINED;
  }
}
