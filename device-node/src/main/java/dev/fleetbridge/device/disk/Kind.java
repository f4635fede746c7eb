package dev.fleetbridge.device.disk;

import dev.fleetbridge.protocol.tools.files.EntryType;

/** What a directory entry is. A link is never taken for what it points to. */
public enum Kind {
  FILE,
  DIRECTORY,
  SYMLINK,
  /** A FIFO, socket or device. */
  OTHER;

  /** The same kind, as replies name it. */
  public EntryType type() {
    return switch (this) {
      case FILE -> EntryType.FILE;
      case DIRECTORY -> EntryType.DIRECTORY;
      case SYMLINK -> EntryType.SYMLINK;
      case OTHER -> EntryType.OTHER;
    };
  }
}
