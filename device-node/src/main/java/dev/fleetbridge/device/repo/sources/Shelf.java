package dev.fleetbridge.device.repo.sources;

import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.View;
import java.util.List;

/**
 * Some files of one folder.
 *
 * @param prefix the folder's path from the top of the walk, with a slash unless it is empty
 */
public record Shelf(View view, String prefix, List<KnownEntry> files) {
  public String pathOf(KnownEntry file) {
    return prefix + file.name();
  }
}
