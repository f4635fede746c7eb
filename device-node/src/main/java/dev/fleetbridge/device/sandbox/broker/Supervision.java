package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.SpawnCall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Spawns one command under a filter whose calls a broker answers. */
public final class Supervision {
  public static final int SET_NO_NEW_PRIVILEGES = 38;
  private static final int CAPABILITIES_VERSION = 0x20080522;

  private final Prelude prelude;
  private final Guard guard;
  private final FilteredThread thread = new FilteredThread();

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
   * @param restrict what else the thread does to itself. It cannot load a class afterwards
   */
  public int spawn(SpawnCall call, byte[] filter, BooleanSupplier restrict) throws IOException {
    broker = new CallBroker(thread.start(call, filter, restrict), prelude, guard);
    Thread.ofPlatform().daemon().name("call-broker").start(broker);
    return thread.awaitSpawn();
  }

  /** Whether the broker has taken over from the set-up. */
  public boolean hasBegun() {
    return prelude.isOver();
  }

  /** Lets the spawning thread go. */
  public void release() {
    thread.release();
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
}
