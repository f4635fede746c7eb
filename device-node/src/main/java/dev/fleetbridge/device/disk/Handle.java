package dev.fleetbridge.device.disk;

import java.nio.file.Path;
import java.time.Instant;

/** An open file or folder. It stays the same one whatever happens to its name. */
public interface Handle extends AutoCloseable {
  /** Its real path when it was opened. */
  Path path();

  /** Its Linux file descriptor while it is open, or -1 if it was opened through the JDK. */
  int descriptor();

  Stat stat() throws DiskException;

  Metadata metadata() throws DiskException;

  /** Takes on exactly this owner, mode and set of attributes, or fails. */
  void adopt(Metadata metadata) throws DiskException;

  void setModified(Instant time) throws DiskException;

  /** Returns once its content, or a folder's names, would survive a power cut. */
  void sync() throws DiskException;

  @Override
  void close();
}
