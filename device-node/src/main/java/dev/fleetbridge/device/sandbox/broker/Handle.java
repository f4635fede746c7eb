package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A descriptor of the node's for something in a sandbox. One thread at a time. */
final class Handle implements AutoCloseable {
  static final int MAX_PATH_BYTES = 4096;

  private static final int TYPE_MASK = 0170000;
  private static final int FOLDER = 0040000;
  private static final int LINK = 0120000;
  private static final int REGULAR = 0100000;
  private static final int PIPE = 0010000;
  private static final int CHARACTER_DEVICE = 0020000;
  private static final int BASIC_STATS = 0x7ff;
  private static final long MOUNT_ROOT = 0x2000;
  private static final long PROC_FILE_SYSTEM = 0x9fa0;
  private static final String DELETED = " (deleted)";

  private static final ThreadLocal<MemorySegment> ANSWERS =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(MAX_PATH_BYTES, Long.BYTES));

  final int number;
  private @Nullable Status status;

  /** Unique among the files that exist, or are held open. */
  record Identity(long device, long inode) {}

  private record Status(int mode, int links, Identity identity, long special, boolean mounted) {}

  /** Takes over what a system call returned. */
  Handle(long result) throws CallFailure {
    number = (int) CallFailure.check(result);
  }

  Handle(Descriptor descriptor) {
    number = descriptor.detach();
  }

  /** Paths and names are kept a character a byte, since they need not be UTF-8. */
  static Handle open(int folder, String path, long flags, long mode) throws CallFailure {
    try (Arena arena = Arena.ofConfined()) {
      return new Handle(
          Syscall.OPENAT.call(
              folder, text(arena, path), flags | Flags.O_CLOEXEC | Flags.O_NOCTTY, mode));
    }
  }

  static long text(Arena arena, String bytes) {
    return arena.allocateFrom(bytes, ISO_8859_1).address();
  }

  static String decoded(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  /** A path that leads the node to this very file, whatever has become of its name. */
  String alias() {
    return "/proc/self/fd/" + number;
  }

  Handle reopen(long flags, long mode) throws CallFailure {
    return open(Flags.AT_FDCWD, alias(), flags & ~Flags.O_NOFOLLOW, mode);
  }

  /** Where it is now, or last was. That of a pipe is not absolute. */
  Path path() throws CallFailure {
    String path = readLink(Flags.AT_FDCWD, alias());
    // Even with links left, as only this one of its names may have gone.
    while (path.endsWith(DELETED)) {
      path = path.substring(0, path.length() - DELETED.length());
    }
    return Path.of(decoded(path));
  }

  String linkText() throws CallFailure {
    return readLink(number, "");
  }

  boolean isFolder() throws CallFailure {
    return type() == FOLDER;
  }

  boolean isLink() throws CallFailure {
    return type() == LINK;
  }

  boolean isRegular() throws CallFailure {
    return type() == REGULAR;
  }

  boolean isPipe() throws CallFailure {
    return type() == PIPE;
  }

  boolean isDevice(long major, long minor) throws CallFailure {
    return type() == CHARACTER_DEVICE && status().special() == (minor << 32 | major);
  }

  boolean isMountPoint() throws CallFailure {
    return status().mounted();
  }

  boolean isRemoved() throws CallFailure {
    status = null;
    return status().links() == 0;
  }

  boolean isOfProcesses() throws CallFailure {
    MemorySegment answer = ANSWERS.get();
    // Only a file system without a disk has the major number 0, which spares most files the call.
    return (int) identity().device() == 0
        && CallFailure.check(Syscall.FSTATFS.call(number, answer.address())) == 0
        && answer.get(JAVA_LONG, 0) == PROC_FILE_SYSTEM;
  }

  int permissions() throws CallFailure {
    return status().mode() & 0777;
  }

  Identity identity() throws CallFailure {
    return status().identity();
  }

  /** The start of an open file's content. */
  String read(int most) throws CallFailure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment content = arena.allocate(most);
      return bytes(content, Syscall.PREAD64.call(number, content.address(), most, 0));
    }
  }

  void overwrite(String content) throws CallFailure {
    try (Arena arena = Arena.ofConfined()) {
      CallFailure.check(Syscall.FTRUNCATE.call(number, 0));
      long written = Syscall.PWRITE64.call(number, text(arena, content), content.length(), 0);
      if (CallFailure.check(written) < content.length()) {
        // Part of a harmless text need not be harmless.
        Syscall.FTRUNCATE.call(number, 0);
        throw new CallFailure(Errno.ENOSPC);
      }
    }
  }

  @Override
  public void close() {
    Syscall.CLOSE.call(number);
  }

  private int type() throws CallFailure {
    return status().mode() & TYPE_MASK;
  }

  /** Reads a {@code struct statx}. */
  private Status status() throws CallFailure {
    if (status == null) {
      MemorySegment answer = ANSWERS.get();
      answer.set(JAVA_BYTE, MAX_PATH_BYTES - 1, (byte) 0);
      long noName = answer.address() + MAX_PATH_BYTES - 1;
      CallFailure.check(
          Syscall.STATX.call(number, noName, Flags.AT_EMPTY_PATH, BASIC_STATS, answer.address()));
      status =
          new Status(
              Short.toUnsignedInt(answer.get(JAVA_SHORT, 28)),
              answer.get(JAVA_INT, 16),
              new Identity(answer.get(JAVA_LONG, 136), answer.get(JAVA_LONG, 32)),
              answer.get(JAVA_LONG, 128),
              (answer.get(JAVA_LONG, 8) & MOUNT_ROOT) != 0);
    }
    return status;
  }

  private static String readLink(int folder, String name) throws CallFailure {
    MemorySegment answer = ANSWERS.get();
    answer.setString(0, name, ISO_8859_1);
    return bytes(
        answer,
        Syscall.READLINKAT.call(folder, answer.address(), answer.address(), MAX_PATH_BYTES));
  }

  private static String bytes(MemorySegment content, long count) throws CallFailure {
    return new String(content.asSlice(0, CallFailure.check(count)).toArray(JAVA_BYTE), ISO_8859_1);
  }
}
