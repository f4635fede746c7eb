package dev.fleetbridge.device.inventory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.device.linux.Syscall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Linux's change notices. The kernel queues one before the changing call returns, so after {@link
 * #drain} every earlier change is known. One thread uses it at a time.
 */
final class Inotify implements AutoCloseable {
  private static final int MODIFY = 0x2;
  private static final int ATTRIB = 0x4;
  private static final int NAMES = 0x40 | 0x80 | 0x100 | 0x200;
  private static final int SELF = 0x400 | 0x800;
  private static final int OVERFLOW = 0x4000;
  private static final int IS_FOLDER = 0x40000000;
  private static final int NONBLOCK_CLOEXEC = Flags.O_NONBLOCK | Flags.O_CLOEXEC;

  private static final short POLLPRI = 2;
  private static final int EVENT_BYTES = 16;
  private static final int LONGEST_EVENT = EVENT_BYTES + 272;

  /** More than the kernel's queue holds. Only a program that outruns the reader gets this far. */
  private static final int MAX_READS = 1024;

  private final long notices;
  private final long mounts;
  private final MemorySegment buffer = Arena.ofAuto().allocate(64 * 1024, 8);

  /** What the notices say. */
  interface Listener {
    /** An entry came, went or, if it is a folder, changed its permissions. */
    void entryChanged(int watch, String name);

    void fileWritten(int watch, String name);

    /** The watched folder itself was moved, removed or changed its permissions. */
    void folderChanged(int watch);

    /** Notices were lost, or something was mounted, which gives none. */
    void anythingChanged();
  }

  private Inotify(long notices) {
    this.notices = notices;
    mounts = Syscall.OPENAT.call(Flags.AT_FDCWD, text("/proc/self/mountinfo"), NONBLOCK_CLOEXEC, 0);
  }

  /** Null on another OS, without /proc, or when the user has no inotify instance left. */
  static @Nullable Inotify open() {
    long notices = Kernel.IS_LINUX ? Syscall.INOTIFY_INIT1.call(NONBLOCK_CLOEXEC) : -1;
    if (notices < 0) {
      return null;
    }
    var inotify = new Inotify(notices);
    if (inotify.mounts < 0) {
      inotify.close();
      return null;
    }
    return inotify;
  }

  /** Half of what the user may have, so that editors and build tools still get theirs. */
  static int fairShareOfWatches() {
    try {
      Path limit = Path.of("/proc/sys/fs/inotify/max_user_watches");
      return Integer.parseInt(Files.readAllLines(limit).getFirst()) / 2;
    } catch (IOException unknown) {
      return 4096;
    }
  }

  /** Watches exactly the folder behind the descriptor. Negative if that fails. */
  int watch(int descriptor) {
    long path = text("/proc/self/fd/" + descriptor);
    return (int) Syscall.INOTIFY_ADD_WATCH.call(notices, path, MODIFY | ATTRIB | NAMES | SELF);
  }

  void unwatch(int watch) {
    Syscall.INOTIFY_RM_WATCH.call(notices, watch);
  }

  void drain(Listener listener) {
    if (mountsChanged()) {
      listener.anythingChanged();
    }
    for (int reads = 0; reads < MAX_READS; reads++) {
      long count = Syscall.READ.call(notices, buffer.address(), buffer.byteSize());
      for (long at = 0; at < count; at += EVENT_BYTES + buffer.get(JAVA_INT, at + 12)) {
        String name = buffer.get(JAVA_INT, at + 12) == 0 ? "" : buffer.getString(at + EVENT_BYTES);
        deliver(buffer.get(JAVA_INT, at), buffer.get(JAVA_INT, at + 4), name, listener);
      }
      // A read that left room for another notice has emptied the queue.
      if (count == -Errno.EAGAIN || (count > 0 && count < buffer.byteSize() - LONGEST_EVENT)) {
        return;
      }
    }
    listener.anythingChanged();
  }

  @Override
  public void close() {
    Syscall.CLOSE.call(notices);
    Syscall.CLOSE.call(mounts);
  }

  private static void deliver(int watch, int mask, String name, Listener listener) {
    if ((mask & OVERFLOW) != 0) {
      listener.anythingChanged();
    } else if (name.isEmpty() || name.indexOf(0xfffd) >= 0) {
      listener.folderChanged(watch); // A name that is not UTF-8 could be any of the entries.
    } else if ((mask & (NAMES | IS_FOLDER)) != 0) {
      listener.entryChanged(watch, name);
    } else {
      listener.fileWritten(watch, name);
    }
  }

  private boolean mountsChanged() {
    MemorySegment request = buffer.asSlice(0, 32).fill((byte) 0);
    request.set(JAVA_INT, 0, (int) mounts);
    request.set(JAVA_SHORT, 4, POLLPRI);
    long noWait = request.address() + 16;
    return Syscall.PPOLL.call(request.address(), 1, noWait) != 0;
  }

  private long text(String text) {
    buffer.setString(0, text);
    return buffer.address();
  }
}
