package dev.fleetbridge.device.sandbox.spawn;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.linux.Syscall;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends what a command left behind where no PID namespace does it. A process belongs to the command
 * if it is in its session or carries its mark. A small shell that outlives the node does the same
 * if the node is killed.
 *
 * <p>The mark is a random limit on file locks. Linux ignores that limit but hands it down, and it
 * outlasts setsid, a double fork and an emptied environment.
 */
public final class Families implements AutoCloseable {
  private static final int FILE_LOCKS = 10;
  private static final long UNLIMITED = -1;
  private static final long LEAST_MARK = 1L << 40;
  private static final int MAX_ROUNDS = 200;
  private static final Duration ROUND_PAUSE = Duration.ofMillis(2);

  /** Keeps the last line that it is sent, and acts on it when the node's end of the pipe closes. */
  private static final String UNDERTAKER =
      """
      while read -r line; do families=$line; done
      for round in 1 2 3; do for family in $families; do
        for file in $(grep -lsE "\\) . [0-9]+ [0-9]+ ${family%%:*} [^)]*$" /proc/[0-9]*/stat
                      grep -lsE "^Max file locks +${family#*:} " /proc/[0-9]*/limits); do
          file=${file#/proc/}; kill -9 "${file%/*}"
        done
      done; done
      """;

  private final Map<Long, String> marks = new LinkedHashMap<>();
  private @Nullable Child undertaker;

  /**
   * Starts a program whose family ends with it.
   *
   * @param mayLeaveSession whether setsid works for it, so that it needs a mark
   */
  public Child start(
      Program program,
      PosixSpawn.Launcher launcher,
      boolean mayLeaveSession,
      Child.Aftermath aftermath)
      throws IOException {
    long mark = ThreadLocalRandom.current().nextLong(LEAST_MARK, Long.MAX_VALUE);
    Child.Aftermath bury =
        (session, exitCode) -> {
          end(session, mark);
          forget(session);
          aftermath.follow(session, exitCode);
        };
    ensureUndertaker();
    try (var spawn = new PosixSpawn()) {
      Child child =
          mayLeaveSession
              ? startMarked(spawn, program, launcher, bury, mark)
              : spawn.start(program, launcher, bury);
      remember(child.pid(), mark);
      return child;
    }
  }

  /** Starts a program that nothing confines, on any platform. */
  public Child startOpenly(Program program) throws IOException {
    return PosixSpawn.isSupported()
        ? start(program, PosixSpawn.Launcher.PLAIN, true, (_, _) -> {})
        : PortableChild.start(program, (_, _) -> {});
  }

  @Override
  public synchronized void close() throws IOException {
    if (undertaker != null) {
      undertaker.input().close();
      undertaker.awaitEnd();
      undertaker.output().close();
      undertaker = null;
    }
  }

  /** A shell holds the program back until the mark is set, so that no child is born without it. */
  private static Child startMarked(
      PosixSpawn spawn,
      Program program,
      PosixSpawn.Launcher launcher,
      Child.Aftermath bury,
      long mark)
      throws IOException {
    Descriptor.Pipe gate = Descriptor.pipe();
    try (var _ = gate.writing();
        Arena arena = Arena.ofConfined()) {
      String wait =
          "read -r nothing <&%1$s; exec \"$@\" %1$s<&-".formatted(spawn.handOver(gate.reading()));
      Child child =
          spawn.start(program.behind(List.of("/bin/sh", "-c", wait, "sh")), launcher, bury);
      Syscall.PRLIMIT.call(
          child.pid(), FILE_LOCKS, arena.allocateFrom(JAVA_LONG, mark, UNLIMITED).address());
      return child;
    }
  }

  private static boolean carries(long pid, long mark) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limit = arena.allocate(JAVA_LONG, 2);
      return Syscall.PRLIMIT.call(pid, FILE_LOCKS, 0, limit.address()) == 0
          && limit.get(JAVA_LONG, 0) == mark;
    }
  }

  private static void end(long session, long mark) {
    for (int round = 0; round < MAX_ROUNDS && killMembers(session, mark); round++) {
      LockSupport.parkNanos(ROUND_PAUSE.toNanos());
    }
  }

  private static boolean killMembers(long session, long mark) {
    boolean found = false;
    for (String name : requireNonNullElse(new File("/proc").list(), new String[0])) {
      long pid = Character.isDigit(name.charAt(0)) ? Long.parseLong(name) : session;
      if (pid != session && (Syscall.GETSID.call(pid) == session || carries(pid, mark))) {
        // A zombie has no command line, and only its parent can make it go.
        boolean alive = !entry(pid, "cmdline").isEmpty();
        found |= Syscall.KILL.call(pid, LinuxChild.SIGKILL) == 0 && alive;
        LinuxChild.reapIfAdopted(pid);
      }
    }
    return found;
  }

  private static String entry(long pid, String name) {
    try {
      return Files.readString(Path.of("/proc/" + pid, name), ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }

  private synchronized void ensureUndertaker() throws IOException {
    if (undertaker == null) {
      var script =
          new Program(
              List.of("/bin/sh", "-c", "exec 2>/dev/null\n" + UNDERTAKER),
              Path.of("/"),
              Map.of("PATH", "/usr/bin:/bin", "LC_ALL", "C"),
              Program.Streams.PIPES);
      try (var spawn = new PosixSpawn()) {
        undertaker = spawn.startMonitor(script, PosixSpawn.Launcher.PLAIN, (_, _) -> {});
      }
    }
  }

  private synchronized void remember(long session, long mark) {
    marks.put(session, session + ":" + mark);
    tellUndertaker();
  }

  private synchronized void forget(long session) {
    marks.remove(session);
    tellUndertaker();
  }

  private void tellUndertaker() {
    try {
      if (undertaker != null) {
        undertaker.input().write((String.join(" ", marks.values()) + "\n").getBytes(US_ASCII));
      }
    } catch (IOException killedBySomeone) {
      // The next command starts a new one, and tells it of every family.
      undertaker = null;
    }
  }
}
