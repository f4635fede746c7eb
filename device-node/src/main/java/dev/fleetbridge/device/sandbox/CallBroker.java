package dev.fleetbridge.device.sandbox;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.Predicate;

/**
 * Answers the system calls that a Landlocked command may not make itself. It runs until the last of
 * the command's processes has gone.
 */
final class CallBroker implements Runnable {
  private static final long RECEIVE = 0xc0502100L;
  private static final long SEND = 0xc0182101L;
  private static final int REQUEST_BYTES = 80;
  private static final int RESPONSE_BYTES = 24;
  private static final int LET_THROUGH = 1;
  private static final int POLLIN = 1;

  private final Descriptor listener;
  private final Predicate<Path> isWritable;
  private boolean hasSession;

  CallBroker(Descriptor listener, Predicate<Path> isWritable) {
    this.listener = listener;
    this.isWritable = isWritable;
  }

  @Override
  public void run() {
    try (listener;
        Arena arena = Arena.ofConfined()) {
      MemorySegment watched = arena.allocateFrom(JAVA_INT, listener.number(), POLLIN);
      MemorySegment request = arena.allocate(REQUEST_BYTES, Long.BYTES);
      MemorySegment response = arena.allocate(RESPONSE_BYTES, Long.BYTES);
      while (Syscall.PPOLL.call(watched.address(), 1, 0, 0) == -Errno.EINTR
          || (watched.getAtIndex(JAVA_INT, 1) >> 16 & POLLIN) != 0) {
        if (Syscall.IOCTL.call(listener.number(), RECEIVE, request.fill((byte) 0).address()) == 0) {
          answer(request, response.fill((byte) 0));
          Syscall.IOCTL.call(listener.number(), SEND, response.address());
        }
      }
    }
  }

  /** Reads a {@code struct seccomp_notif} and fills a {@code struct seccomp_notif_resp}. */
  private void answer(MemorySegment request, MemorySegment response) {
    response.set(JAVA_LONG, 0, request.get(JAVA_LONG, 0));
    FilteredCall call = FilteredCall.numbered(request.get(JAVA_INT, 16));
    if (call != FilteredCall.SETSID) {
      var change = new MetadataChange(request.get(JAVA_INT, 8), isWritable);
      response.set(JAVA_INT, 16, (int) change.make(call, request.asSlice(32).toArray(JAVA_LONG)));
    } else if (!hasSession) {
      // The first is the spawn's own. Later ones succeed and do nothing, so nothing leaves the
      // session.
      hasSession = true;
      response.set(JAVA_INT, 20, LET_THROUGH);
    }
  }
}
