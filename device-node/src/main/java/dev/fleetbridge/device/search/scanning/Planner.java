package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.Selection;
import dev.fleetbridge.device.inventory.View;
import dev.fleetbridge.device.search.index.Indexer;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.search.SearchCode;
import dev.fleetbridge.protocol.tools.search.SearchFiles;
import dev.fleetbridge.protocol.tools.search.SearchTool;
import java.io.IOException;
import java.util.function.Consumer;

/** Turns a call into the first task of its search. */
public record Planner(Roots roots, Inventory inventory, Indexer indexer) {

  /** The task tells {@code onResolved} the folder that the paths of its results start from. */
  public Task begin(SearchTool.Start call, Consumer<String> onResolved) {
    return lane -> {
      if (!lane.begin()) {
        throw new Refusal(
            ErrorCode.TIMED_OUT,
            call.path() + " did not answer.",
            "Check whether its drive or network mount works, then try again.");
      }
      try {
        return plan(call, lane, onResolved);
      } catch (DiskException failure) {
        throw new Refusal(failure.problem());
      }
    };
  }

  private Task.Done plan(SearchTool.Start call, Lane lane, Consumer<String> onResolved)
      throws IOException {
    NameFilter files = NameFilter.ofGlobs(call.filePattern());
    Query query = queryOf(call, files);
    Place place = roots.locate(call.path());
    boolean isFolder = roots.existing(place).isFolder();
    if (!isFolder) {
      roots.openFile(place).close(); // Refuses what is no regular file, or cannot be read.
    }
    View base = inventory.view((isFolder ? place : place.parent()).path());
    onResolved.accept(base.path().toString());
    var position = new Position(base, base.names().size());
    if (isFolder) {
      boolean covered = isIndexed(call) && indexer.isOn();
      return new Walk(inventory, covered ? indexer : null, call, files, query)
          .from(position)
          .run(lane);
    }
    var done = new Task.Done();
    query.search(position, Selection.ofFile(place.name()), lane, done);
    return done;
  }

  private Query queryOf(SearchTool.Start call, NameFilter files) {

    return switch (call) {
      case SearchFiles names -> new NameQuery(names, files);
      case SearchCode lines ->
          new ContentQuery(lines, files, inventory, isIndexed(call) ? indexer::request : () -> {});
    };
  }

  private static boolean isIndexed(SearchTool.Start call) {
    return !call.includeIgnored() && !call.includeHidden();
  }
}
