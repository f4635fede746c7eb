package dev.fleetbridge.device.disk;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A draft under a temporary name, where the file system has no nameless files. */
record NamedDraft(Folder folder, String temporaryName, OpenFile file) implements Draft {
  private static final Logger LOG = LoggerFactory.getLogger(NamedDraft.class);

  @Override
  public void publish(String name, boolean replace) throws DiskException {
    folder.rename(temporaryName, folder, name, replace);
  }

  @Override
  public void close() {
    file.close();
    try {
      if (folder.stat(temporaryName) != null) {
        folder.remove(temporaryName, false);
      }
    } catch (DiskException e) {
      LOG.warn("A temporary file stays behind: {}", e.getMessage());
    }
  }
}
