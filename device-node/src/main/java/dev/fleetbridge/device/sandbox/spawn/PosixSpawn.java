package dev.fleetbridge.device.sandbox.spawn;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Starts a process on Linux in a session of its own. Unlike ProcessBuilder and pty4j, it can hand
 * over further descriptors, which a race-free sandbox needs, and it starts no helper program.
 */
public final class PosixSpawn implements AutoCloseable {
  /**
   * POSIX_SPAWN_SETSIGDEF, SETSIGMASK and SETSID: nothing that the node ignores or blocks is
   * inherited.
   */
  private static final int FRESH_START = 0x04 | 0x08 | 0x80;

  private static final int STRUCT_BYTES = 512;
  private static final int SIGSET_BYTES = 128;
  private static final int E2BIG = 7;

  private final Stdio stdio = new Stdio();
  private final List<Descriptor> handedOver = new ArrayList<>();
  private boolean started;

  /** Makes the call that spawns. The child inherits the restrictions of the thread that does. */
  public interface Launcher {
    Launcher PLAIN = SpawnCall::make;

    int launch(SpawnCall call) throws IOException;
  }

  /** It takes glibc 2.34, the first that can close all other descriptors. */
  public static boolean isSupported() {
    return Kernel.IS_LINUX && Libc.isComplete();
  }

  /** Takes the descriptor for the child, and gives the number that it will have there. */
  public String handOver(Descriptor descriptor) {
    handedOver.add(descriptor);
    return String.valueOf(2 + handedOver.size());
  }

  /** Names the null device that a program without input reads. */
  public void useAsEmptyInput(Path device) {
    stdio.emptyInput = device.toString();
  }

  /** Starts a program that owns its terminal, if it has one. */
  public Child start(Program program, Launcher launcher, Child.Aftermath aftermath)
      throws IOException {
    return start(program, launcher, false, aftermath);
  }

  /** Starts a program that only watches over the real one, and so must never get its Ctrl-C. */
  public Child startMonitor(Program program, Launcher launcher, Child.Aftermath aftermath)
      throws IOException {
    return start(program, launcher, true, aftermath);
  }

  @Override
  public void close() throws IOException {
    handedOver.forEach(Descriptor::close);
    stdio.childEnds.forEach(Descriptor::close);
    if (!started) {
      stdio.closeOwnEnds();
    }
  }

  private Child start(
      Program program, Launcher launcher, boolean monitor, Child.Aftermath aftermath)
      throws IOException {
    stdio.open(program.streams());
    try (Arena arena = Arena.ofConfined()) {
      long actions = arena.allocate(STRUCT_BYTES, Long.BYTES).address();
      prepare(Libc.POSIX_SPAWN_FILE_ACTIONS_INIT, actions);
      try {
        arrangeDescriptors(actions);
        if (stdio.terminal != null && !monitor) {
          // A session leader that opens a terminal becomes its owner.
          prepare(
              Libc.POSIX_SPAWN_FILE_ACTIONS_ADDOPEN,
              actions,
              0,
              text(arena, stdio.terminal),
              Flags.O_RDWR);
        }
        prepare(
            Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP,
            actions,
            text(arena, program.cwd().toString()));
        return new LinuxChild(spawn(arena, program, actions, launcher), stdio, monitor, aftermath);
      } finally {
        Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
      }
    }
  }

  private int spawn(Arena arena, Program program, long actions, Launcher launcher)
      throws IOException {
    MemorySegment pid = arena.allocate(JAVA_INT);
    List<String> variables =
        program.environment().entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .toList();
    String executable = program.argv().getFirst();
    long[] arguments = {
      pid.address(),
      text(arena, executable),
      actions,
      attributes(arena),
      texts(arena, program.argv()),
      texts(arena, variables)
    };
    int errno =
        launcher.launch(
            new SpawnCall(arguments, sources(), Optional.ofNullable(stdio.terminal).map(Path::of)));
    if (errno == E2BIG) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The command is too long for this system, so nothing ran.",
          "Write it to a file and run that.");
    }
    Descriptor.check(-errno, "Starting " + executable + " in " + program.cwd());
    started = true;
    return pid.get(JAVA_INT, 0);
  }

  /** Numbers them from 0. Each goes by way of a spare number, so that none overwrites another. */
  private void arrangeDescriptors(long actions) throws IOException {
    int[] sources = sources();
    int spare = Math.max(sources.length, IntStream.of(sources).max().orElse(0) + 1);
    for (int i = 0; i < sources.length; i++) {
      prepare(Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2, actions, sources[i], spare + i);
    }
    for (int i = 0; i < sources.length; i++) {
      prepare(Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2, actions, spare + i, i);
    }
    prepare(Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP, actions, sources.length);
  }

  private int[] sources() {
    return Stream.concat(stdio.childEnds.stream(), handedOver.stream())
        .mapToInt(Descriptor::number)
        .toArray();
  }

  private static long attributes(Arena arena) throws IOException {
    long attributes = arena.allocate(STRUCT_BYTES, Long.BYTES).address();
    long allSignals = arena.allocate(SIGSET_BYTES, Long.BYTES).fill((byte) -1).address();
    prepare(Libc.POSIX_SPAWNATTR_INIT, attributes);
    prepare(Libc.POSIX_SPAWNATTR_SETSIGDEFAULT, attributes, allSignals);
    prepare(Libc.POSIX_SPAWNATTR_SETFLAGS, attributes, FRESH_START);
    return attributes;
  }

  private static void prepare(Libc function, long... arguments) throws IOException {
    Descriptor.check(-function.call(arguments), function.name());
  }

  private static long text(Arena arena, String text) {
    return arena.allocateFrom(text).address();
  }

  private static long texts(Arena arena, List<String> texts) {
    MemorySegment pointers = arena.allocate(JAVA_LONG, texts.size() + 1L);
    for (int i = 0; i < texts.size(); i++) {
      pointers.setAtIndex(JAVA_LONG, i, text(arena, texts.get(i)));
    }
    return pointers.address();
  }
}
