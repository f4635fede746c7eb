package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The thread that waits in one system call, and the handles that were opened to serve it. */
final class Caller implements AutoCloseable {
  private static final int USUAL_PATH_BYTES = 256;
  private static final int STATUS_BYTES = 4096;

  final Listener.Notice notice;
  final Arena arena = Arena.ofConfined();

  private final Listener listener;
  private final List<Handle> held = new ArrayList<>();

  Caller(Listener listener, Listener.Notice notice) {
    this.listener = listener;
    this.notice = notice;
  }

  long word(int index) {
    return notice.arguments().getAtIndex(JAVA_LONG, index);
  }

  int number(int index) {
    return (int) word(index);
  }

  /** The string that an argument points to. */
  String text(int index) throws CallFailure {
    for (int most : new int[] {USUAL_PATH_BYTES, Handle.MAX_PATH_BYTES}) {
      String read = new String(memory(word(index), most).toArray(JAVA_BYTE), ISO_8859_1);
      if (read.indexOf(0) >= 0) {
        return read.substring(0, read.indexOf(0));
      }
    }
    throw new CallFailure(Errno.ENAMETOOLONG);
  }

  /** A copy of its memory, which is shorter if the mapping ends. */
  MemorySegment memory(long address, int most) throws CallFailure {
    MemorySegment copy = arena.allocate(most);
    long local = arena.allocateFrom(JAVA_LONG, copy.address(), most).address();
    long remote = arena.allocateFrom(JAVA_LONG, address, most).address();
    long count =
        CallFailure.check(Syscall.PROCESS_VM_READV.call(notice.thread(), local, 1, remote, 1));
    confirm();
    return copy.asSlice(0, count);
  }

  /** What one of its descriptors is open on, or its working folder. */
  Handle opened(int descriptor) throws CallFailure {
    try {
      return entry(descriptor == Flags.AT_FDCWD ? "cwd" : "fd/" + descriptor, Flags.O_PATH);
    } catch (CallFailure failure) {
      throw failure.errno == Errno.ENOENT ? new CallFailure(Errno.EBADF) : failure;
    }
  }

  Handle top() throws CallFailure {
    return entry("root", Flags.O_PATH);
  }

  /** One of its files in /proc. */
  String describe(String name) throws CallFailure {
    return entry(name, 0).read(STATUS_BYTES);
  }

  /** The last word of a line of its status. For an id, that is the one that it knows itself by. */
  String status(String key) throws CallFailure {
    String lines = describe("status");
    int start = lines.indexOf("\n" + key + ":");
    int end = lines.indexOf('\n', start + 1);
    if (start < 0 || end < 0) {
      throw new CallFailure(Errno.ESRCH);
    }
    return lines.substring(lines.lastIndexOf('\t', end) + 1, end);
  }

  /** The broker's thread has a mask of its own, so the node's other files are not touched. */
  void lendCreationMask() throws CallFailure {
    Syscall.UMASK.call(Integer.parseInt(status("Umask"), 8));
  }

  long pointerTo(String text) {
    return Handle.text(arena, text);
  }

  /** Closes it when the call has been served. */
  Handle hold(Handle handle) {
    held.add(handle);
    return handle;
  }

  @Override
  public void close() {
    held.forEach(Handle::close);
    arena.close();
  }

  /** Opens one of its files in /proc. */
  Handle entry(String name, int flags) throws CallFailure {
    Handle entry =
        hold(Handle.open(Flags.AT_FDCWD, "/proc/" + notice.thread() + "/" + name, flags, 0));
    confirm();
    return entry;
  }

  /** Had it died meanwhile, its id could be that of a process outside the sandbox. */
  private void confirm() throws CallFailure {
    if (!listener.isWaiting(notice)) {
      throw new CallFailure(Errno.ESRCH);
    }
  }
}
