package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls that set a sandbox up are the node's own, and go through. This tells where they end.
 */
abstract sealed class Prelude implements AutoCloseable {
  private volatile @Nullable Handle top;

  /** The sandbox's top folder if the call is the command's. Otherwise the call is seen to here. */
  final @Nullable Handle topFor(Caller caller, Listener listener, Guard guard) throws CallFailure {
    if (top != null && !isOutside(caller.notice.thread())) {
      return top;
    }
    pass(caller, listener, guard);
    return null;
  }

  final boolean isOver() {
    return top != null;
  }

  @Override
  public final void close() {
    Handle folder = top;
    if (folder != null) {
      folder.close();
    }
  }

  abstract void pass(Caller caller, Listener listener, Guard guard) throws CallFailure;

  abstract boolean isOutside(int thread);

  final void endAt(String topFolder) throws CallFailure {
    top = Handle.open(Flags.AT_FDCWD, topFolder, Flags.O_PATH, 0);
  }

  /**
   * As their last step, bubblewrap's init and the command-to-be each load a filter. Neither goes on
   * until both have come that far, since the command could take over an init that is still trusted.
   */
  static final class OfBubblewrap extends Prelude {
    private final List<Listener.Notice> arrived = new ArrayList<>();

    /** Bubblewrap's first process, which stays outside the namespaces. */
    private int monitor;

    private final int processes;

    /** Without an init, there is only the command-to-be to wait for. */
    OfBubblewrap(boolean hasInit) {
      processes = hasInit ? 2 : 1;
    }

    @Override
    void pass(Caller caller, Listener listener, Guard guard) throws CallFailure {
      Listener.Notice notice = caller.notice;
      if (monitor == 0 && Syscall.GETSID.call(notice.thread()) == notice.thread()) {
        monitor = notice.thread();
      }
      if (notice.call() != FilteredCall.PRCTL
          || caller.number(0) != SyscallFilter.LOAD_FILTER
          || notice.thread() == monitor) {
        listener.letThrough(notice);
        return;
      }
      arrived.removeIf(earlier -> earlier.thread() == notice.thread());
      arrived.add(notice);
      if (arrived.size() == processes) {
        endAt(caller.top().alias());
        arrived.forEach(listener::letThrough);
      }
    }

    @Override
    boolean isOutside(int thread) {
      return thread == monitor;
    }
  }

  /** The spawn starts a session and may open a terminal. Then comes the command. */
  static final class OfLandlock extends Prelude {
    private int callsLeft;
    private int session;

    OfLandlock(boolean opensTerminal) {
      callsLeft = opensTerminal ? 2 : 1;
    }

    @Override
    void pass(Caller caller, Listener listener, Guard guard) throws CallFailure {
      Listener.Notice notice = caller.notice;
      if (notice.call() == FilteredCall.SETSID) {
        session = notice.thread();
        guard.keepToSession(session);
      }
      if (notice.thread() == session && --callsLeft == 0) {
        endAt("/");
      }
      listener.letThrough(notice);
    }

    @Override
    boolean isOutside(int thread) {
      return false;
    }
  }
}
