package dev.fleetbridge.device.disk;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A folder whose lookups the kernel keeps beneath it and free of links. */
final class LinuxFolder extends LinuxHandle implements Folder {
  private static final int RESOLVE_NO_SYMLINKS = 0x04;
  private static final int RESOLVE_BENEATH = 0x08;
  private static final int OPEN_HOW_BYTES = 24;

  private static final int O_CREAT_EXCL = 0300;
  private static final int O_APPEND = 02000;
  private static final int O_DIRECTORY = Kernel.IS_ARM64 ? 040000 : 0200000;
  private static final int O_TMPFILE = 020000000 | O_DIRECTORY;

  /** O_NONBLOCK and O_NOCTTY, so that opening a FIFO or a terminal returns at once. */
  private static final int O_NEVER_WAIT = 04000 | 0400;

  private static final int DIRENT_LENGTH = 16;
  private static final int DIRENT_TYPE = 18;
  private static final int DIRENT_NAME = 19;

  /** A nameless file can only be named through /proc. */
  private static final boolean HAS_PROC = Files.isDirectory(Path.of("/proc/self/fd"));

  private final Path path;
  private boolean listed;

  private LinuxFolder(long descriptor, Path path) {
    super(descriptor);
    this.path = path;
  }

  /** Old kernels and some container filters lack openat2. One that has it rejects an empty call. */
  static boolean isSupported() {
    return Syscall.OPENAT2.call(Flags.AT_FDCWD, 0, 0, 0) == -Errno.EINVAL;
  }

  static Folder open(Path path) throws DiskException {
    long result = openat2(Flags.AT_FDCWD, path.toString(), O_DIRECTORY, 0, RESOLVE_NO_SYMLINKS);
    if (result < 0) {
      throw failure(result, path);
    }
    return new LinuxFolder(result, path);
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public List<Entry> list() throws DiskException {
    if (listed) {
      check(Syscall.LSEEK.call(descriptor(), 0, 0));
    }
    listed = true;
    Scratch scratch = Scratch.get();
    var entries = new ArrayList<Entry>();
    while (true) {
      long count =
          Syscall.GETDENTS64.call(descriptor(), scratch.data.address(), Scratch.DATA_BYTES);
      if (check(count) == 0) {
        return entries;
      }
      addEntries(scratch.dataBytes(count), entries);
    }
  }

  @Override
  public @Nullable Stat stat(String name) throws DiskException {
    long result = statx(descriptor(), name);
    if (result == -Errno.ENOENT) {
      return null;
    }
    check(result, name);
    return lastStat();
  }

  @Override
  public Folder folder(String relative) throws DiskException {
    Path child = path.resolve(relative);
    return new LinuxFolder(check(beneath(relative, O_DIRECTORY, 0), relative), child);
  }

  @Override
  public OpenFile file(String relative) throws DiskException {
    return openFile(relative, O_NEVER_WAIT, 0);
  }

  @Override
  public OpenFile fileToExtend(String name) throws DiskException {
    return openFile(name, Flags.O_RDWR | O_APPEND | O_NEVER_WAIT, 0);
  }

  @Override
  public OpenFile createFile(String name, int mode) throws DiskException {
    return openFile(name, Flags.O_RDWR | O_CREAT_EXCL, mode);
  }

  @Override
  public Draft draft(String temporaryName, int mode) throws DiskException {
    long result = HAS_PROC ? beneath(".", O_TMPFILE | Flags.O_RDWR, mode) : -Errno.EOPNOTSUPP;
    return result == -Errno.EOPNOTSUPP
        ? Folder.super.draft(temporaryName, mode)
        : new NamelessDraft(this, temporaryName, LinuxFile.of(check(result), path, ""));
  }

  @Override
  public String readLink(String name) throws DiskException {
    Scratch scratch = Scratch.get();
    long count =
        Syscall.READLINKAT.call(
            descriptor(), scratch.name(name), scratch.data.address(), Scratch.DATA_BYTES);
    return NameBytes.decode(scratch.dataBytes(check(count, name)), 0, (int) count);
  }

  @Override
  public void createFolder(String name, int mode) throws DiskException {
    check(Syscall.MKDIRAT.call(descriptor(), Scratch.get().name(name), mode), name);
  }

  @Override
  public void createLink(String name, String target) throws DiskException {
    Scratch scratch = Scratch.get();
    check(
        Syscall.SYMLINKAT.call(scratch.name(target), descriptor(), scratch.secondName(name)), name);
  }

  @Override
  public void rename(String name, Folder to, String newName, boolean replace) throws DiskException {
    var target = (LinuxFolder) to;
    long result = renameat2(name, target, newName, replace ? 0 : Flags.RENAME_NOREPLACE);
    if (result == -Errno.EINVAL && !replace) { // NFS and most FUSE file systems lack the flag.
      result = to.stat(newName) == null ? renameat2(name, target, newName, 0) : -Errno.EEXIST;
    }
    if (result == -Errno.EEXIST) {
      target.check(result, newName);
    }
    check(result, name);
  }

  @Override
  public void remove(String name, boolean isFolder) throws DiskException {
    int flags = isFolder ? Flags.AT_REMOVEDIR : 0;
    check(Syscall.UNLINKAT.call(descriptor(), Scratch.get().name(name), flags), name);
  }

  private long renameat2(String name, LinuxFolder to, String newName, int flags) {
    Scratch scratch = Scratch.get();
    return Syscall.RENAMEAT2.call(
        descriptor(), scratch.name(name), to.descriptor(), scratch.secondName(newName), flags);
  }

  private void link(LinuxFile file, String name) throws DiskException {
    Scratch scratch = Scratch.get();
    long source = scratch.name("/proc/self/fd/" + file.descriptor());
    check(
        Syscall.LINKAT.call(
            Flags.AT_FDCWD,
            source,
            descriptor(),
            scratch.secondName(name),
            Flags.AT_SYMLINK_FOLLOW),
        name);
  }

  private void addEntries(byte[] records, List<Entry> entries) throws DiskException {
    ByteBuffer fields = ByteBuffer.wrap(records).order(ByteOrder.nativeOrder());
    for (int at = 0; at < records.length; at += fields.getShort(at + DIRENT_LENGTH)) {
      int end = at + DIRENT_NAME;
      while (records[end] != 0) {
        end++;
      }
      String name = NameBytes.decode(records, at + DIRENT_NAME, end - at - DIRENT_NAME);
      if (!name.equals(".") && !name.equals("..")) {
        int type = records[at + DIRENT_TYPE];
        Stat untyped = type == 0 ? stat(name) : null;
        entries.add(new Entry(name, untyped == null ? kindOf(type) : untyped.kind()));
      }
    }
  }

  private OpenFile openFile(String relative, int flags, int mode) throws DiskException {
    return LinuxFile.of(check(beneath(relative, flags, mode), relative), path, relative);
  }

  private long beneath(String relative, int flags, int mode) {
    return openat2(descriptor(), relative, flags, mode, RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS);
  }

  private static long openat2(int folder, String name, int flags, int mode, int resolve) {
    Scratch scratch = Scratch.get();
    MemorySegment how = scratch.struct;
    how.setAtIndex(JAVA_LONG, 0, flags | Flags.O_CLOEXEC);
    how.setAtIndex(JAVA_LONG, 1, mode);
    how.setAtIndex(JAVA_LONG, 2, resolve);
    long result;
    do {
      result = Syscall.OPENAT2.call(folder, scratch.name(name), how.address(), OPEN_HOW_BYTES);
    } while (result == -Errno.EINTR);
    return result;
  }

  private long check(long result, String name) throws DiskException {
    if (result < 0) {
      throw failure(result, path.resolve(name));
    }
    return result;
  }

  /** A crash leaves nothing of it. Only a rename can replace a file, and that needs a name. */
  private record NamelessDraft(LinuxFolder folder, String temporaryName, LinuxFile file)
      implements Draft {
    @Override
    public void publish(String name, boolean replace) throws DiskException {
      folder.link(file, replace ? temporaryName : name);
      if (replace) {
        try {
          folder.rename(temporaryName, folder, name, true);
        } catch (DiskException failure) {
          folder.remove(temporaryName, false);
          throw failure;
        }
      }
    }

    @Override
    public void close() {
      file.close();
    }
  }
}
