package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.MemorySegment;

/**
 * Has calls start again after a handler of SIGCHLD. A signal breaks off a call that still waits for
 * the broker, also one that never fails so outside. Under dash, a job that ended at that moment
 * would make a glob match nothing. Other signals are often meant to interrupt, and are left alone.
 */
final class ChildSignals {
  static final int SIGCHLD = 17;

  private static final long SA_RESTART = 0x10000000;
  private static final long SIG_IGN = 1;

  private ChildSignals() {}

  /** Amends the request in the caller's memory, before the kernel reads it. */
  static void restartCalls(Caller caller) {
    long request = caller.word(1);
    if (request == 0) {
      return;
    }
    try {
      // Unlike its id, this descriptor cannot come to mean another process.
      Handle memory = caller.entry("mem", Flags.O_RDWR);
      MemorySegment action = caller.arena.allocate(JAVA_LONG, 2);
      MemorySegment flags = action.asSlice(Long.BYTES);
      if (Syscall.PREAD64.call(memory.number, action.address(), action.byteSize(), request)
              == action.byteSize()
          && action.get(JAVA_LONG, 0) > SIG_IGN
          && (flags.get(JAVA_LONG, 0) & SA_RESTART) == 0) {
        flags.set(JAVA_LONG, 0, flags.get(JAVA_LONG, 0) | SA_RESTART);
        Syscall.PWRITE64.call(memory.number, flags.address(), Long.BYTES, request + Long.BYTES);
      }
    } catch (CallFailure closedToUs) {
      // The request goes to the kernel as it is.
    }
  }
}
