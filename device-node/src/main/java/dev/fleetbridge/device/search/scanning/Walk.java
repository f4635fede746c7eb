package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownFolder;
import dev.fleetbridge.device.inventory.Selection;
import dev.fleetbridge.device.inventory.View;
import dev.fleetbridge.device.search.index.Indexer;
import dev.fleetbridge.protocol.tools.search.SearchTool;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Takes a query down a tree: a folder's own entries by name, then each of its subfolders.
 *
 * @param indexer will watch the folders that this search is the first to see, if it covers them
 */
record Walk(
    Inventory inventory,
    @Nullable Indexer indexer,
    SearchTool.Start call,
    NameFilter files,
    Query query) {

  /** A subfolder that is yet to be entered. */
  private record Step(Position parent, KnownFolder folder) {}

  Task from(Position base) {
    return lane -> {
      var pending = new ArrayDeque<Step>();
      var done = new Task.Done();
      search(base, lane, done, pending);
      return goOn(pending, lane, done);
    };
  }

  private Task taskOf(Step step) {
    return lane -> {
      var pending = new ArrayDeque<Step>();
      var done = new Task.Done();
      enter(step, lane, done, pending);
      return goOn(pending, lane, done);
    };
  }

  /**
   * Goes on while the folders are in memory and there is nothing to hand in, then shares the rest.
   */
  private Task.Done goOn(Deque<Step> pending, Lane lane, Task.Done done) {
    while (!pending.isEmpty()
        && pending.peek().folder().isCurrent()
        && done.next().isEmpty()
        && done.findings().matches().isEmpty()
        && done.findings().files() < query.filesPerTask()) {
      enter(pending.pop(), lane, done, pending);
    }
    pending.forEach(step -> done.next().add(taskOf(step)));
    return done;
  }

  private void enter(Step step, Lane lane, Task.Done done, Deque<Step> pending) {
    Position parent = step.parent();
    String name = step.folder().name();
    if (parent.excludes(files, name) || !lane.visit(parent, name, done.findings())) {
      return;
    }
    try {
      View view = inventory.enter(parent.view(), withoutNewWatches(step.folder()));
      search(new Position(view, parent.baseDepth()), lane, done, pending);
    } catch (DiskException failure) {
      done.findings().skip(parent.pathOf(name), failure);
    }
  }

  /** Setting watches costs a sixth of a first search, so it is left to the background. */
  private KnownFolder withoutNewWatches(KnownFolder folder) {
    if (indexer == null || !folder.isUnseen()) {
      return folder;
    }
    indexer.request();
    return folder.passing();
  }

  private void search(Position position, Lane lane, Task.Done done, Deque<Step> pending) {
    Selection selection = position.view().select(call.includeIgnored(), call.includeHidden());
    query.search(position, selection, lane, done);
    for (int i = selection.folders().size() - 1; i >= 0; i--) {
      pending.push(new Step(position, selection.folders().get(i)));
    }
  }
}
