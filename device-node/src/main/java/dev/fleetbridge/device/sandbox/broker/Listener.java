package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The kernel's end of a filter: calls come out of it and answers go in. Any thread may answer. */
final class Listener implements AutoCloseable {
  private static final long RECEIVE = 0xc0502100L;
  private static final long SEND = 0xc0182101L;
  private static final long IS_WAITING = 0x40082102L;
  private static final long ADD_DESCRIPTOR = 0x40182103L;
  private static final long SET_FLAGS = 0x40082104L;
  private static final int WAKE_ON_THIS_PROCESSOR = 1;
  private static final int NOTICE_WORDS = 10;
  private static final long LET_THROUGH = 1L << 32;
  private static final long ADD_AND_ANSWER = 2;
  private static final int POLLIN = 1;

  private final Descriptor descriptor;

  /** One call of the thread with this id on the host. */
  record Notice(long id, int thread, FilteredCall call, MemorySegment arguments) {}

  Listener(Descriptor descriptor) {
    this.descriptor = descriptor;
    // Only quicker, so a kernel before 6.6 may refuse it.
    Syscall.IOCTL.call(descriptor.number(), SET_FLAGS, WAKE_ON_THIS_PROCESSOR);
  }

  /** Waits for a call. Null once the last process under the filter has gone. */
  @Nullable Notice next() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment watched = arena.allocateFrom(JAVA_INT, descriptor.number(), POLLIN);
      MemorySegment notice = arena.allocate(JAVA_LONG, NOTICE_WORDS);
      while (true) {
        if (Syscall.PPOLL.call(watched.address(), 1, 0, 0) == -Errno.EINTR) {
          continue;
        }
        if ((watched.getAtIndex(JAVA_INT, 1) >> 16 & POLLIN) == 0) {
          return null;
        }
        if (Syscall.IOCTL.call(descriptor.number(), RECEIVE, notice.address()) == 0) {
          return new Notice(
              notice.get(JAVA_LONG, 0),
              notice.get(JAVA_INT, 8),
              FilteredCall.numbered(notice.get(JAVA_INT, 16)),
              MemorySegment.ofArray(notice.asSlice(32).toArray(JAVA_LONG)));
        }
      }
    }
  }

  boolean isWaiting(Notice notice) {
    return control(IS_WAITING, notice.id()) == 0;
  }

  void letThrough(Notice notice) {
    control(SEND, notice.id(), 0, LET_THROUGH);
  }

  /** Ends the call with a result, or a negated errno. */
  void answer(Notice notice, long result) {
    control(
        SEND, notice.id(), Math.max(result, 0), Integer.toUnsignedLong((int) Math.min(result, 0)));
  }

  /** Ends the call with a descriptor for the file, and closes the node's. */
  void answer(Notice notice, Handle file, long openFlags) {
    // A program cannot be run while it is open for writing, so the caller must not get ahead.
    boolean closeFirst = (openFlags & (Flags.O_WRONLY | Flags.O_RDWR)) != 0;
    long source = (long) file.number << 32 | (closeFirst ? 0 : ADD_AND_ANSWER);
    long result;
    try (file) {
      result = control(ADD_DESCRIPTOR, notice.id(), source, (openFlags & Flags.O_CLOEXEC) << 32);
    }
    if (closeFirst || result < 0) {
      answer(notice, result);
    }
  }

  @Override
  public synchronized void close() {
    descriptor.close();
  }

  private synchronized long control(long request, long... words) {
    try (Arena arena = Arena.ofConfined()) {
      long argument = arena.allocateFrom(JAVA_LONG, words).address();
      long result;
      do {
        result = Syscall.IOCTL.call(descriptor.number(), request, argument);
      } while (result == -Errno.EINTR);
      return result;
    }
  }
}
