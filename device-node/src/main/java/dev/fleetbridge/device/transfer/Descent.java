package dev.fleetbridge.device.transfer;

import dev.fleetbridge.device.disk.Folder;
import java.util.ArrayDeque;
import java.util.Deque;

/** The open folders from the top of a copy down to the entry in hand. */
final class Descent implements AutoCloseable {
  private final Deque<Folder> folders = new ArrayDeque<>();

  void enter(Folder folder) {
    folders.push(folder);
  }

  /** The folder that holds the listing's next entry, which is at this depth. */
  Folder holding(int depth) {
    while (folders.size() > depth) {
      folders.pop().close();
    }
    return folders.getFirst();
  }

  @Override
  public void close() {
    folders.forEach(Folder::close);
    folders.clear();
  }
}
