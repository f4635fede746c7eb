package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.SpawnCall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * A filter is per thread and is inherited, so a throwaway thread takes it on and then spawns.
 *
 * <p>The C library makes brokered calls in the child before it closes any descriptor. A child with
 * a copy of a listener would wait there for ever if the node died, and keep the node's ports. So it
 * is spawned apart from the node's descriptors.
 */
final class FilteredThread {
  static final int WITH_LISTENER = 8;
  private static final int SET_FILTER = 1;

  /** Since Linux 5.19. Without it, a signal can make a call that the broker has made run again. */
  private static final int UNINTERRUPTED = 32;

  private final CompletableFuture<Integer> spawned = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  /**
   * Returns once the filter is on. The spawn goes no further than the listener is answered.
   *
   * @param restrict what else the thread does to itself. It cannot load a class afterwards
   */
  Listener start(SpawnCall call, byte[] filter, BooleanSupplier restrict) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long code = arena.allocateFrom(JAVA_BYTE, filter).address();
      long program = arena.allocateFrom(JAVA_LONG, filter.length / 8, code).address();
      var listener = new CompletableFuture<Long>();
      Runnable restrictAndSpawn =
          () -> {
            try {
              boolean restricted =
                  Syscall.PRCTL.call(Supervision.SET_NO_NEW_PRIVILEGES, 1) == 0
                      && restrict.getAsBoolean();
              listener.complete(restricted ? load(program) : -Errno.EPERM);
              if (listener.join() >= 0
                  && spawned.complete(call.makeApart())
                  && spawned.join() == 0) {
                released.join();
              }
            } finally {
              listener.complete((long) -Errno.EPERM);
              spawned.complete(Errno.EPERM);
            }
          };
      Thread.ofPlatform().daemon().name("sandbox").start(restrictAndSpawn);
      return new Listener(Descriptor.of(listener.join(), "Restricting the command"));
    }
  }

  /** Gives 0 or an errno. */
  int awaitSpawn() {
    return spawned.join();
  }

  /** Lets the thread end once it has spawned. */
  void release() {
    released.complete(null);
  }

  private static long load(long program) {
    long listener = Syscall.SECCOMP.call(SET_FILTER, WITH_LISTENER | UNINTERRUPTED, program);
    return listener == -Errno.EINVAL
        ? Syscall.SECCOMP.call(SET_FILTER, WITH_LISTENER, program)
        : listener;
  }
}
