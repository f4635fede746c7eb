package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spawns one command under a filter whose calls a broker answers. A filter is per thread and is
 * inherited, so a throwaway thread takes it on and then spawns.
 */
public final class Supervision {
  public static final int SET_NO_NEW_PRIVILEGES = 38;
  private static final int CAPABILITIES_VERSION = 0x20080522;
  private static final int SET_FILTER = 1;
  static final int WITH_LISTENER = 8;

  /** Since Linux 5.19. Without it, a signal can make a call that the broker has made run again. */
  private static final int UNINTERRUPTED = 32;

  private final Prelude prelude;
  private final Guard guard;
  private final CompletableFuture<Void> finished = new CompletableFuture<>();

  private volatile @Nullable CallBroker broker;

  private Supervision(Prelude prelude, Rules rules, Notes notes) {
    this.prelude = prelude;
    guard = new Guard(rules, notes);
  }

  public static Supervision ofBubblewrap(Rules rules, Notes notes, boolean hasInit) {
    return new Supervision(new Prelude.OfBubblewrap(hasInit), rules, notes);
  }

  public static Supervision ofLandlock(Rules rules, Notes notes, boolean opensTerminal) {
    return new Supervision(new Prelude.OfLandlock(opensTerminal), rules, notes);
  }

  /** Takes all capabilities from the calling thread, for good. */
  public static boolean dropCapabilities() {
    try (Arena arena = Arena.ofConfined()) {
      long header = arena.allocateFrom(JAVA_INT, CAPABILITIES_VERSION, 0).address();
      return Syscall.CAPSET.call(header, arena.allocate(JAVA_INT, 6).address()) == 0;
    }
  }

  /**
   * Returns what the spawn does. The thread stays until {@link #release}, and bubblewrap dies with
   * it.
   *
   * @param restrict what else the thread does to itself. It may be unable to load a class
   *     afterwards
   */
  public int spawn(IntSupplier spawn, byte[] filter, BooleanSupplier restrict) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long code = arena.allocateFrom(JAVA_BYTE, filter).address();
      long program = arena.allocateFrom(JAVA_LONG, filter.length / 8, code).address();
      var listener = new CompletableFuture<Long>();
      var spawned = new CompletableFuture<Integer>();
      Runnable restrictAndSpawn =
          () -> {
            try {
              boolean restricted =
                  Syscall.PRCTL.call(SET_NO_NEW_PRIVILEGES, 1) == 0 && restrict.getAsBoolean();
              listener.complete(restricted ? load(program) : -Errno.EPERM);
              if (listener.join() >= 0
                  && spawned.complete(spawn.getAsInt())
                  && spawned.join() == 0) {
                finished.join();
              }
            } finally {
              listener.complete((long) -Errno.EPERM);
              spawned.complete(Errno.EPERM);
            }
          };
      Thread.ofPlatform().daemon().name("sandbox").start(restrictAndSpawn);
      var calls = new Listener(Descriptor.of(listener.join(), "Restricting the command"));
      broker = new CallBroker(calls, prelude, guard);
      Thread.ofPlatform().daemon().name("call-broker").start(broker);
      return spawned.join();
    }
  }

  /** Whether the broker has taken over from the set-up. */
  public boolean hasBegun() {
    return prelude.isOver();
  }

  /** Lets the spawning thread go. */
  public void release() {
    finished.complete(null);
  }

  /** For when the command has ended. */
  public void finish() {
    var _ = startAfresh(new Notes());
  }

  /**
   * The same, and tells whether the sandbox is still as a new one is, so that another may follow.
   */
  public boolean startAfresh(Notes next) {
    return requireNonNull(broker).finish(next);
  }

  /** Has the next opening of this path in the sandbox give this descriptor, which it takes over. */
  public void offer(String path, Descriptor file) {
    requireNonNull(broker).offer(path, file);
  }

  private static long load(long program) {
    long listener = Syscall.SECCOMP.call(SET_FILTER, WITH_LISTENER | UNINTERRUPTED, program);
    return listener == -Errno.EINVAL
        ? Syscall.SECCOMP.call(SET_FILTER, WITH_LISTENER, program)
        : listener;
  }
}
