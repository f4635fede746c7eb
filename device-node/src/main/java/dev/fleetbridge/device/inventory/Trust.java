package dev.fleetbridge.device.inventory;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.fleetbridge.device.disk.Handle;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** How far a file system can be relied on to show its changes. */
public enum Trust {
  /** It can change without a notice, as a network or FUSE mount can. */
  NONE,
  /** Every change of a name gives a notice, but a write through a mapping may leave no trace. */
  NAMES,
  /** Also, once a file's pages are written back, any write to it moves its change time. */
  CONTENT,
  /** The same, but its files only stand for others, whose pages may be out of reach. */
  LAYERED_CONTENT;

  private static final int STATFS_BYTES = 128;

  static Trust of(Handle opened) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment statfs = arena.allocate(STATFS_BYTES, 8);
      boolean known = Syscall.FSTATFS.call(opened.descriptor(), statfs.address()) == 0;
      return switch (known ? statfs.get(JAVA_INT, 0) : 0) {
        case 0xef53, 0x58465342, 0x9123683e, 0xf2f52010 -> CONTENT; // ext4, XFS, Btrfs, F2FS
        case 0x794c7630 -> LAYERED_CONTENT; // overlayfs
        case 0x01021994, 0x2fc12fc1, 0xca451a4e -> NAMES; // tmpfs, ZFS, bcachefs
        default -> NONE;
      };
    }
  }

  public boolean coversContent() {
    return this == CONTENT || this == LAYERED_CONTENT;
  }
}
