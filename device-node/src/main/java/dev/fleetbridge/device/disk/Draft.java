package dev.fleetbridge.device.disk;

/** A new file that nobody sees until it is published. Closing it before then discards it. */
public interface Draft extends AutoCloseable {
  OpenFile file();

  /** Gives it a name in its folder, atomically. Without {@code replace}, the name must be free. */
  void publish(String name, boolean replace) throws DiskException;

  @Override
  void close();
}
