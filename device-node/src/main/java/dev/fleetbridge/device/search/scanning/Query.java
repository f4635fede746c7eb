package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.inventory.KnownEntry;
import java.util.List;

/** What a search looks for. */
sealed interface Query permits NameQuery, ContentQuery {
  /** Searches some entries of one folder, at once or by adding tasks that will. */
  void search(
      Position position, List<KnownEntry> entries, Lane lane, Findings findings, List<Task> later);
}
