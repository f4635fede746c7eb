package dev.fleetbridge.device.disk;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.fleetbridge.device.disk.DiskException.Reason;
import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A file descriptor. */
abstract class LinuxHandle implements Handle {
  private static final int STATX_BASIC_STATS = 0x7ff;
  private static final long UTIME_OMIT = (1L << 30) - 2;
  private static final int CLOSED = -1;

  /** The kernel derives these from the content, or drops them when it is written. */
  private static final Set<String> TIED_TO_CONTENT =
      Set.of("security.capability", "security.ima", "security.evm");

  private final AtomicInteger descriptor;

  LinuxHandle(long descriptor) {
    this.descriptor = new AtomicInteger((int) descriptor);
  }

  @Override
  public final int descriptor() {
    return descriptor.get();
  }

  @Override
  public final Stat stat() throws DiskException {
    check(statx(descriptor(), ""));
    return lastStat();
  }

  @Override
  public final Metadata metadata() throws DiskException {
    Stat stat = stat();
    return new Metadata(stat.mode(), stat.owner(), stat.group(), attributes());
  }

  /** The owner comes first, because changing it clears setuid. */
  @Override
  public final void adopt(Metadata wanted) throws DiskException {
    Metadata present = metadata();
    if (present.equals(wanted)) {
      return;
    }
    if (present.owner() != wanted.owner() || present.group() != wanted.group()) {
      check(Syscall.FCHOWN.call(descriptor(), wanted.owner(), wanted.group()));
    }
    for (String name : present.attributes().keySet()) {
      if (!wanted.attributes().containsKey(name) && !name.startsWith("security.")) {
        check(Syscall.FREMOVEXATTR.call(descriptor(), Scratch.get().name(name)));
      }
    }
    for (var attribute : wanted.attributes().entrySet()) {
      if (!attribute.getValue().equals(present.attributes().get(attribute.getKey()))) {
        setAttribute(attribute.getKey(), Base64.getDecoder().decode(attribute.getValue()));
      }
    }
    check(Syscall.FCHMOD.call(descriptor(), wanted.mode()));
  }

  @Override
  public final void setModified(Instant time) throws DiskException {
    MemorySegment times = Scratch.get().struct;
    long[] accessedThenModified = {0, UTIME_OMIT, time.getEpochSecond(), time.getNano()};
    times.copyFrom(MemorySegment.ofArray(accessedThenModified));
    check(Syscall.UTIMENSAT.call(descriptor(), 0, times.address(), 0));
  }

  @Override
  public final void sync() throws DiskException {
    long result = Syscall.FSYNC.call(descriptor());
    if (result != -Errno.EINVAL) { // Some network file systems cannot sync a folder.
      check(result);
    }
  }

  @Override
  public final void close() {
    int open = descriptor.getAndSet(CLOSED);
    if (open != CLOSED) {
      Syscall.CLOSE.call(open);
    }
  }

  final long check(long result) throws DiskException {
    if (result < 0) {
      throw failure(result, path());
    }
    return result;
  }

  static DiskException failure(long result, Path path) {
    Reason reason =
        switch ((int) -result) {
          case Errno.ENOENT -> Reason.MISSING;
          case Errno.EEXIST -> Reason.EXISTS;
          case Errno.ELOOP -> Reason.LINK;
          case Errno.ENOTDIR -> Reason.NOT_A_FOLDER;
          case Errno.EISDIR -> Reason.IS_A_FOLDER;
          case Errno.ENXIO -> Reason.SPECIAL;
          case Errno.ENOTEMPTY -> Reason.NOT_EMPTY;
          case Errno.EACCES, Errno.EPERM -> Reason.FORBIDDEN;
          case Errno.EROFS -> Reason.READ_ONLY;
          case Errno.ENOSPC, Errno.EDQUOT, Errno.EFBIG -> Reason.FULL;
          case Errno.ENAMETOOLONG -> Reason.NAME_TOO_LONG;
          case Errno.EXDEV -> Reason.OTHER_FILE_SYSTEM;
          default -> Reason.OTHER;
        };
    return new DiskException(reason, path, reason == Reason.OTHER ? "errno " + -result : "");
  }

  /** Looks at a name in a folder, or at the descriptor itself if the name is empty. */
  static long statx(long descriptor, String name) {
    Scratch scratch = Scratch.get();
    return Syscall.STATX.call(
        descriptor,
        scratch.name(name),
        Flags.AT_SYMLINK_NOFOLLOW | Flags.AT_EMPTY_PATH,
        STATX_BASIC_STATS,
        scratch.struct.address());
  }

  /** Reads the {@code struct statx} that this thread's last call filled. */
  static Stat lastStat() {
    MemorySegment statx = Scratch.get().struct;
    int mode = Short.toUnsignedInt(statx.get(JAVA_SHORT, 28));
    return new Stat(
        kindOf(mode >> 12),
        statx.get(JAVA_LONG, 40),
        mode & 07777,
        statx.get(JAVA_INT, 20),
        statx.get(JAVA_INT, 24),
        statx.get(JAVA_INT, 16),
        statx.get(JAVA_LONG, 32),
        Instant.ofEpochSecond(statx.get(JAVA_LONG, 112), statx.get(JAVA_INT, 120)),
        Instant.ofEpochSecond(statx.get(JAVA_LONG, 64), statx.get(JAVA_INT, 72)));
  }

  /** The top bits of a mode and a directory entry's {@code d_type} use the same numbers. */
  static Kind kindOf(int type) {
    return switch (type) {
      case 4 -> Kind.DIRECTORY;
      case 8 -> Kind.FILE;
      case 10 -> Kind.SYMLINK;
      default -> Kind.OTHER;
    };
  }

  private Map<String, String> attributes() throws DiskException {
    Scratch scratch = Scratch.get();
    long data = scratch.data.address();
    long listed = Syscall.FLISTXATTR.call(descriptor(), data, Scratch.DATA_BYTES);
    if (listed == 0 || listed == -Errno.EOPNOTSUPP) {
      return Map.of();
    }
    byte[] names = scratch.dataBytes(check(listed));
    var attributes = new TreeMap<String, String>();
    for (String name : NameBytes.decode(names, 0, names.length - 1).split("\0", -1)) {
      if (!TIED_TO_CONTENT.contains(name)) {
        long size =
            Syscall.FGETXATTR.call(descriptor(), scratch.name(name), data, Scratch.DATA_BYTES);
        attributes.put(name, Base64.getEncoder().encodeToString(scratch.dataBytes(check(size))));
      }
    }
    return attributes;
  }

  private void setAttribute(String name, byte[] value) throws DiskException {
    Scratch scratch = Scratch.get();
    MemorySegment.copy(value, 0, scratch.data, JAVA_BYTE, 0, value.length);
    check(
        Syscall.FSETXATTR.call(
            descriptor(), scratch.name(name), scratch.data.address(), value.length, 0));
  }
}
