package dev.fleetbridge.device.sandbox.spawn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.protocol.Handles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends what a command left behind where no PID namespace does it. A process belongs to the command
 * if it is in its session or carries its mark. A small shell that outlives the node does the same
 * if the node is killed.
 */
public final class Families implements AutoCloseable {
  private static final String MARK = "FLEETBRIDGE_SESSION";
  private static final int MAX_ROUNDS = 200;
  private static final Duration ROUND_PAUSE = Duration.ofMillis(2);

  /** Keeps the last line that it is sent, and acts on it when the node's end of the pipe closes. */
  private static final String UNDERTAKER =
      """
      while read -r line; do families=$line; done
      for round in 1 2 3; do for family in $families; do
        for file in $(grep -lsE "\\) . [0-9]+ [0-9]+ ${family%%:*} [^)]*$" /proc/[0-9]*/stat
                      grep -lszxF "${family#*:}" /proc/[0-9]*/environ); do
          file=${file#/proc/}; kill -9 "${file%/*}"
        done
      done; done
      """;

  private final Map<Long, String> marks = new LinkedHashMap<>();
  private @Nullable Child undertaker;

  /**
   * Starts a program whose family ends with it.
   *
   * @param mayLeaveSession whether setsid works for it, so that marks have to be looked for too
   */
  public Child start(
      Program program,
      PosixSpawn.Launcher launcher,
      boolean mayLeaveSession,
      Child.Aftermath aftermath)
      throws IOException {
    String id = Handles.create("session");
    String mark = MARK + "=" + id;
    Child.Aftermath bury =
        (session, exitCode) -> {
          end(session, mayLeaveSession ? mark : null);
          forget(session);
          aftermath.follow(session, exitCode);
        };
    ensureUndertaker();
    try (var spawn = new PosixSpawn()) {
      Child child = spawn.start(program.with(Map.of(MARK, id)), launcher, bury);
      remember(child.pid(), mark);
      return child;
    }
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

  private static void end(long session, @Nullable String mark) {
    for (int round = 0; round < MAX_ROUNDS && killMembers(session, mark); round++) {
      LockSupport.parkNanos(ROUND_PAUSE.toNanos());
    }
  }

  private static boolean killMembers(long session, @Nullable String mark) {
    boolean found = false;
    for (String name : requireNonNullElse(new File("/proc").list(), new String[0])) {
      long pid = Character.isDigit(name.charAt(0)) ? Long.parseLong(name) : session;
      if (pid != session
          && (Libc.GETSID.call(pid) == session
              || (mark != null && entry(pid, "environ").contains(mark + "\0")))) {
        // A zombie has no command line, and only its parent can make it go.
        boolean alive = !entry(pid, "cmdline").isEmpty();
        found |= Syscall.KILL.call(pid, LinuxChild.SIGKILL) == 0 && alive;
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
        undertaker = spawn.startMonitor(script, (_, _) -> {});
      }
    }
  }

  private synchronized void remember(long session, String mark) {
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
