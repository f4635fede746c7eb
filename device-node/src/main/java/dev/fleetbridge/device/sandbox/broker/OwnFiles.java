package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Flags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The hidden and protected files that a command made itself. Each is held open, so that a later
 * file of the owner's cannot get its inode and pass for it.
 */
final class OwnFiles implements AutoCloseable {
  private static final int MOST = 1500;

  private final Map<Handle.Identity, Handle> files = new HashMap<>();

  boolean include(Handle file) throws CallFailure {
    return !files.isEmpty() && files.containsKey(file.identity());
  }

  /** Past the limit, a file counts as the owner's. */
  void add(Handle file) throws CallFailure {
    if (files.size() >= MOST) {
      for (Handle held : List.copyOf(files.values())) {
        if (held.isRemoved()) {
          files.remove(held.identity());
          held.close();
        }
      }
    }
    if (files.size() < MOST && !include(file)) {
      files.put(file.identity(), file.reopen(Flags.O_PATH, 0));
    }
  }

  @Override
  public void close() {
    files.values().forEach(Handle::close);
    files.clear();
  }
}
