package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.inventory.View;

/**
 * A folder within a search.
 *
 * @param baseDepth how many of the view's names lead to the searched folder
 */
record Position(View view, int baseDepth) {

  /** An entry's path from the searched folder. The empty name gives this folder's own. */
  String pathOf(String name) {
    var prefix = new StringBuilder();
    for (int i = baseDepth; i < view.names().size(); i++) {
      prefix.append(view.names().get(i)).append('/');
    }
    return prefix.isEmpty() && name.isEmpty() ? "./" : prefix.append(name).toString();
  }

  boolean excludes(NameFilter filter, String name) {
    return filter.excludes(view.names(), baseDepth, name);
  }

  boolean accepts(NameFilter filter, String name) {
    return filter.accepts(view.names(), baseDepth, name);
  }
}
