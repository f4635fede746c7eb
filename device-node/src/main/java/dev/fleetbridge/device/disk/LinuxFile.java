package dev.fleetbridge.device.disk;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A regular file, read and written by system calls. */
final class LinuxFile extends LinuxHandle implements OpenFile {
  private final Path folder;
  private final String name;
  private final Stat opened;

  private LinuxFile(long descriptor, Path folder, String name, Stat opened) {
    super(descriptor);
    this.folder = folder;
    this.name = name;
    this.opened = opened;
  }

  /** Takes over a descriptor, and closes it unless it is a regular file's. */
  static LinuxFile of(long descriptor, Path folder, String name) throws DiskException {
    long result = statx(descriptor, "");
    Stat stat = result < 0 ? null : lastStat();
    if (stat != null && stat.kind() == Kind.FILE) {
      return new LinuxFile(descriptor, folder, name, stat);
    }
    Syscall.CLOSE.call(descriptor);
    if (stat != null) {
      result = stat.isFolder() ? -Errno.EISDIR : -Errno.ENXIO;
    }
    throw failure(result, folder.resolve(name));
  }

  @Override
  public Path path() {
    return folder.resolve(name);
  }

  @Override
  public Stat opened() {
    return opened;
  }

  @Override
  public int read(ByteBuffer into, long position) throws DiskException {
    MemorySegment target = MemorySegment.ofBuffer(into);
    MemorySegment landing = into.isDirect() ? target : Scratch.get().data;
    long wanted = Math.min(target.byteSize(), landing.byteSize());
    long count;
    do {
      count = Syscall.PREAD64.call(descriptor(), landing.address(), wanted, position);
    } while (count == -Errno.EINTR);
    check(count);
    if (!into.isDirect()) {
      MemorySegment.copy(landing, 0, target, 0, count);
    }
    into.position(into.position() + (int) count);
    return (int) count;
  }

  @Override
  public void append(ByteBuffer bytes) throws DiskException {
    MemorySegment data = Scratch.get().data;
    while (bytes.hasRemaining()) {
      int count = Math.min(bytes.remaining(), Scratch.DATA_BYTES);
      MemorySegment.copy(MemorySegment.ofBuffer(bytes), 0, data, 0, count);
      long written = Syscall.WRITE.call(descriptor(), data.address(), count);
      if (written != -Errno.EINTR) {
        bytes.position(bytes.position() + (int) check(written));
      }
    }
  }

  @Override
  public void truncate(long length) throws DiskException {
    check(Syscall.FTRUNCATE.call(descriptor(), length));
  }
}
