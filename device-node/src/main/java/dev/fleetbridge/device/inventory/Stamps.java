package dev.fleetbridge.device.inventory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * A stamp is a number that changes whenever a file does: a hash of its identity, size and change
 * time. Notices cannot do this job, because a folder gets none for a write through a mapping or
 * through a hard link elsewhere. Linux only, and for one thread.
 */
public final class Stamps {
  /** No file has this stamp. */
  public static final long NONE = 0;

  private static final byte[] ITSELF = {};

  private static final int NO_FOLLOW_OR_EMPTY_PATH =
      Flags.AT_SYMLINK_NOFOLLOW | Flags.AT_EMPTY_PATH;

  private static final int O_PATH_CLOEXEC = Flags.O_PATH | Flags.O_CLOEXEC;
  private static final int SEEK_DATA = 3;
  private static final int WRITE_AND_WAIT = 7;
  private static final int STAT_BYTES = 144;
  private static final int MAX_PATH_BYTES = 4096;
  private static final long FS_IOC_FIEMAP = 0xc020660bL;
  private static final int FIEMAP_BYTES = 32;
  private static final int FIEMAP_LENGTH = 8;
  private static final int FIEMAP_FLAGS = 16;
  private static final int FIEMAP_FLAG_SYNC = 1;

  // Both processors have these at the same places of a struct stat, which costs less than a statx.
  private static final int DEVICE = 0;
  private static final int INODE = 8;
  private static final int SIZE = 48;
  private static final int CHANGED_SECONDS = 104;
  private static final int CHANGED_NANOS = 112;

  /** A second change within one tick of the file system's clock would get the same time. */
  private static final Duration FINE_TICK = Duration.ofMillis(100);

  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  private final MemorySegment memory = Arena.ofAuto().allocate(STAT_BYTES + MAX_PATH_BYTES, 8);

  /** The present stamp of a folder's entry, by its {@link NameBytes}. */
  public long of(Folder folder, byte[] name) {
    return of(folder.descriptor(), ITSELF, name);
  }

  /** The same for a folder below the open one. The way there is empty or ends in a slash. */
  long of(int descriptor, byte[] way, byte[] name) {
    return look(descriptor, way, name) ? stamp() : NONE;
  }

  /** A descriptor that is only good for looking up names, or a negative number. */
  int reach(byte[] folder) {
    return putPath(folder, ITSELF)
        ? (int) Syscall.OPENAT.call(Flags.AT_FDCWD, memory.address() + STAT_BYTES, O_PATH_CLOEXEC)
        : -1;
  }

  /**
   * A stamp that holds for what is read from the file after this call, or {@link #NONE} if it
   * changed too lately to tell. A mapped page that is already dirty can be written again without a
   * trace, so the file's dirty pages, if it has any, are written back first.
   *
   * @throws IOException if no stamp would ever hold for this file
   */
  public long settle(OpenFile file) throws IOException {
    Trust trust = Trust.of(file); // A file can be a mount of its own.
    if (!trust.coversContent()) {
      throw new IOException("its file system may not show a change");
    }
    if (!look(file.descriptor(), ITSELF, ITSELF)) {
      return NONE;
    }
    long nanos = memory.get(JAVA_LONG, CHANGED_NANOS);
    var changed = Instant.ofEpochSecond(memory.get(JAVA_LONG, CHANGED_SECONDS), nanos);
    if (changed.plus(nanos == 0 ? COARSE_TICK : FINE_TICK).isAfter(Instant.now())) {
      return NONE;
    }
    long stamp = stamp();
    // A write sets the time first and may then take long. This waits for the lock that it holds.
    Syscall.LSEEK.call(file.descriptor(), 0, SEEK_DATA);
    long result =
        trust == Trust.LAYERED_CONTENT
            ? writeBackThroughLayers(file)
            : Syscall.SYNC_FILE_RANGE.call(file.descriptor(), 0, 0, WRITE_AND_WAIT);
    if (result != 0) {
      throw new IOException("its pages cannot be written back");
    }
    return stamp;
  }

  /** The size of the file whose stamp was last taken. */
  public long lastSize() {
    return memory.get(JAVA_LONG, SIZE);
  }

  /** Which file or folder a path leads to. */
  long identity(Path path) {
    return look(Flags.AT_FDCWD, ITSELF, NameBytes.encode(path.toString())) ? identity() : NONE;
  }

  long identity(Folder folder) {
    return look(folder.descriptor(), ITSELF, ITSELF) ? identity() : NONE;
  }

  /**
   * An overlay passes a request for a file's extents on to the real file, and with it the flag to
   * write that back. A sync would report success without doing so on a volatile overlay and on a
   * tmpfs layer. This works on the first, and fails on the second.
   */
  private long writeBackThroughLayers(OpenFile file) {
    MemorySegment request = memory.asSlice(STAT_BYTES, FIEMAP_BYTES).fill((byte) 0);
    request.set(JAVA_LONG, FIEMAP_LENGTH, 1);
    request.set(JAVA_INT, FIEMAP_FLAGS, FIEMAP_FLAG_SYNC);
    return Syscall.IOCTL.call(file.descriptor(), FS_IOC_FIEMAP, request.address());
  }

  private long identity() {
    return mix(mix(1, memory.get(JAVA_LONG, DEVICE)), memory.get(JAVA_LONG, INODE)) | 1;
  }

  private long stamp() {
    long stamp = mix(identity(), memory.get(JAVA_LONG, SIZE));
    stamp = mix(stamp, memory.get(JAVA_LONG, CHANGED_SECONDS));
    return mix(stamp, memory.get(JAVA_LONG, CHANGED_NANOS)) | 1;
  }

  private boolean look(int descriptor, byte[] way, byte[] name) {
    long stat = memory.address();
    return putPath(way, name)
        && Syscall.NEWFSTATAT.call(descriptor, stat + STAT_BYTES, stat, NO_FOLLOW_OR_EMPTY_PATH)
            == 0;
  }

  private boolean putPath(byte[] way, byte[] name) {
    if (way.length + name.length >= MAX_PATH_BYTES) {
      return false;
    }
    MemorySegment.copy(way, 0, memory, JAVA_BYTE, STAT_BYTES, way.length);
    MemorySegment.copy(name, 0, memory, JAVA_BYTE, STAT_BYTES + way.length, name.length);
    memory.set(JAVA_BYTE, STAT_BYTES + way.length + name.length, (byte) 0);
    return true;
  }

  private static long mix(long hash, long value) {
    long mixed = (hash ^ value) * 0x9e3779b97f4a7c15L;
    return (mixed ^ (mixed >>> 32)) * 0xbf58476d1ce4e5b9L;
  }
}
