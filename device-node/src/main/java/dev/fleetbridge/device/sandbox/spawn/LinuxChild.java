package dev.fleetbridge.device.sandbox.spawn;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A session leader. It is reaped last, so its id cannot be reused while signals may go to it. */
final class LinuxChild implements Child {
  static final int SIGKILL = 9;

  private static final int SIGINT = 2;
  private static final int BY_PID = 1;
  private static final int WITHOUT_WAITING = 1;
  private static final int EXITED = 4;
  private static final int LEAVE_UNREAPED = 0x01000000;
  private static final int SIGINFO_BYTES = 128;
  private static final int CODE_OFFSET = 8;
  private static final int STATUS_OFFSET = 24;
  private static final int EXITED_BY_ITSELF = 1;

  private final int pid;
  private final Stdio stdio;
  private final boolean monitor;
  private final Aftermath aftermath;
  private boolean reaped;

  LinuxChild(int pid, Stdio stdio, boolean monitor, Aftermath aftermath) {
    this.pid = pid;
    this.stdio = stdio;
    this.monitor = monitor;
    this.aftermath = aftermath;
  }

  /** An orphan that the node has adopted stays a zombie until this is called. */
  static void reapIfAdopted(long pid) {
    Libc.WAITID.call(BY_PID, pid, 0, EXITED | WITHOUT_WAITING);
  }

  @Override
  public long pid() {
    return pid;
  }

  @Override
  public OutputStream input() {
    return stdio.input;
  }

  @Override
  public InputStream output() {
    return stdio.output;
  }

  @Override
  public InputStream errors() {
    return stdio.errors;
  }

  @Override
  public int awaitEnd() throws IOException {
    try {
      int exitCode = waitOn(LEAVE_UNREAPED);
      Syscall.KILL.call(-pid, SIGKILL);
      aftermath.follow(pid, exitCode);
      return exitCode;
    } finally {
      synchronized (this) {
        reaped = true;
        waitOn(0);
      }
    }
  }

  @Override
  public void interrupt() {
    signal(SIGINT, !monitor);
  }

  @Override
  public void kill() {
    signal(SIGKILL, true);
  }

  private synchronized void signal(int signal, boolean wholeGroup) {
    if (reaped) {
      return;
    }
    // Listed first: once its parent has gone, a process is no longer a descendant.
    List<ProcessHandle> descendants =
        ProcessHandle.of(pid).stream().flatMap(ProcessHandle::descendants).toList();
    if (wholeGroup) {
      Syscall.KILL.call(-pid, signal);
    }
    if (signal == SIGKILL) {
      descendants.forEach(ProcessHandle::destroyForcibly);
    } else if (!wholeGroup) {
      descendants.forEach(descendant -> Syscall.KILL.call(descendant.pid(), signal));
    }
  }

  private int waitOn(int options) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(SIGINFO_BYTES, Long.BYTES);
      while (Libc.WAITID.call(BY_PID, pid, info.address(), EXITED | options) != 0) {
        if (Syscall.KILL.call(pid, 0) == -Errno.ESRCH) {
          throw new IOException("The exit code of process " + pid + " was lost");
        }
      }
      int status = info.get(JAVA_INT, STATUS_OFFSET);
      return info.get(JAVA_INT, CODE_OFFSET) == EXITED_BY_ITSELF ? status : 128 + status;
    }
  }
}
