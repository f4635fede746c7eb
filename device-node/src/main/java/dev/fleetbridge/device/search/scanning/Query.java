package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.inventory.Selection;

/** What a search looks for. */
sealed interface Query permits NameQuery, ContentQuery {
  /** Searches some entries of one folder, at once or by adding tasks that will. */
  void search(Position position, Selection selection, Lane lane, Task.Done done);

  /** How many files make it worth the cost of handing a task to another lane. */
  int filesPerTask();
}
