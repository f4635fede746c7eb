package dev.fleetbridge.device.disk;

import dev.fleetbridge.device.linux.Kernel;
import java.nio.file.Path;

/** The two ways of reaching the file system. */
public enum Disk {
  /** {@code openat2}, on Linux 5.6 and later. */
  LINUX,
  /** A walk of one name at a time, through the JDK. */
  PORTABLE;

  public static Disk best() {
    return Kernel.IS_LINUX && LinuxFolder.isSupported() ? LINUX : PORTABLE;
  }

  /** Opens a folder by its real path. It fails if any part of that has become a link. */
  public Folder open(Path realPath) throws DiskException {
    return switch (this) {
      case LINUX -> LinuxFolder.open(realPath);
      case PORTABLE -> PortableFolder.open(realPath);
    };
  }
}
