package dev.fleetbridge.device.disk;

/** What a directory entry is. A link is never taken for what it points to. */
public enum Kind {
  FILE,
  DIRECTORY,
  SYMLINK,
  /** A FIFO, socket or device. */
  OTHER
}
