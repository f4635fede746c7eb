package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.nio.file.InvalidPathException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one command's filtered calls, in turn, until the last of its processes has gone. */
final class CallBroker implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(CallBroker.class);
  private static final int OWN_CREATION_MASK = 0x200;
  private static final int CWD = Flags.AT_FDCWD;

  private final Listener listener;
  private final Prelude prelude;
  private final Guard guard;
  private final GitDrafts drafts;
  private final Openings openings;
  private final NameChanges names;
  private boolean ended;

  CallBroker(Listener listener, Prelude prelude, Guard guard) {
    this.listener = listener;
    this.prelude = prelude;
    this.guard = guard;
    drafts = new GitDrafts(guard);
    openings = new Openings(listener, guard, drafts);
    names = new NameChanges(guard, drafts);
  }

  @Override
  public void run() {
    try {
      // With a root node's powers, it would open what the command may not.
      if (!Supervision.dropCapabilities() || Syscall.UNSHARE.call(OWN_CREATION_MASK) != 0) {
        LOG.error("The broker of a command's file calls could not restrict itself.");
        return;
      }
      for (var notice = listener.next(); notice != null; notice = listener.next()) {
        serve(notice);
      }
    } finally {
      end();
    }
  }

  /** Does what is left of a command that has ended, and tells whether another may follow it. */
  synchronized boolean finish(Notes next) {
    drafts.finish();
    openings.close();
    return guard.startAfresh(next) && !ended;
  }

  synchronized void offer(String path, Descriptor file) {
    if (ended) {
      file.close();
    } else {
      openings.offer(path, new Handle(file));
    }
  }

  /** Once the listener is closed, every filtered call fails, so nothing goes unjudged. */
  private synchronized void end() {
    ended = true;
    try (listener;
        prelude;
        guard;
        openings) {
      drafts.finish();
    }
  }

  private synchronized void serve(Listener.Notice notice) {
    try (var caller = new Caller(listener, notice)) {
      Handle top = prelude.topFor(caller, listener, guard);
      if (top != null) {
        drafts.settle();
        if (isOnlyReported(caller)) {
          guard.noteTrace();
          listener.letThrough(notice);
        } else {
          perform(caller, new PathWalk(caller, top, guard));
        }
      }
    } catch (CallFailure failure) {
      listener.answer(notice, -failure.errno);
    } catch (InvalidPathException cannotBeJudged) {
      listener.answer(notice, -Errno.EACCES);
    } catch (RuntimeException bug) {
      LOG.error("A command's {} could not be served.", notice.call(), bug);
      listener.answer(notice, -Errno.EACCES);
    }
  }

  /** It goes by the registers alone, which the caller cannot change while it waits. */
  private boolean isOnlyReported(Caller call) {
    FilteredCall kind = call.notice.call();
    return switch (kind) {
      case OPEN, OPENAT -> (call.number(kind == FilteredCall.OPEN ? 1 : 2) & Flags.O_PATH) != 0;
      case PRCTL, SIGACTION -> false;
      default ->
          !FilteredCall.ALWAYS_BROKERED.contains(kind) && prelude instanceof Prelude.OfBubblewrap;
    };
  }

  private void perform(Caller call, PathWalk walk) throws CallFailure {
    switch (call.notice.call()) {
      case OPEN -> openings.open(walk, CWD, 0, call.number(1), call.number(2));
      case OPENAT -> openings.open(walk, call.number(0), 1, call.number(2), call.number(3));
      case CREAT ->
          openings.open(
              walk, CWD, 0, Flags.O_CREAT | Flags.O_WRONLY | Flags.O_TRUNC, call.number(1));
      case PRCTL -> control(call);
      case SIGACTION -> {
        ChildSignals.restartCalls(call);
        listener.letThrough(call.notice);
      }
      default -> listener.answer(call.notice, change(call, walk));
    }
  }

  /** A filter of its own only takes more away, but a process must stay open to the broker. */
  private void control(Caller call) {
    if (call.number(0) == SyscallFilter.LOAD_FILTER) {
      listener.letThrough(call.notice);
    } else {
      listener.answer(call.notice, 0);
    }
  }

  private long change(Caller call, PathWalk walk) throws CallFailure {
    var metadata = new MetadataChange(guard, walk);
    int at = call.number(0);
    return switch (call.notice.call()) {
      case TRUNCATE -> openings.truncate(walk);
      case MKDIR -> names.makeFolder(walk.entry(CWD, 0), call.number(1));
      case MKDIRAT -> names.makeFolder(walk.entry(at, 1), call.number(2));
      case MKNOD -> names.makeNode(walk.entry(CWD, 0), call.number(1));
      case MKNODAT -> names.makeNode(walk.entry(at, 1), call.number(2));
      case SYMLINK -> names.makeLink(call.text(0), walk.entry(CWD, 1));
      case SYMLINKAT -> names.makeLink(call.text(0), walk.entry(call.number(1), 2));
      case LINK -> names.link(walk.target(CWD, 0, Flags.AT_SYMLINK_NOFOLLOW), walk.entry(CWD, 1));
      case LINKAT ->
          names.link(walk.target(at, 1, linkFlags(call.number(4))), walk.entry(call.number(2), 3));
      case UNLINK -> names.remove(walk.entry(CWD, 0), 0);
      case RMDIR -> names.remove(walk.entry(CWD, 0), Flags.AT_REMOVEDIR);
      case UNLINKAT -> names.remove(walk.entry(at, 1), call.number(2));
      case RENAME -> names.rename(walk.entry(CWD, 0), walk.entry(CWD, 1), 0);
      case RENAMEAT -> names.rename(walk.entry(at, 1), walk.entry(call.number(2), 3), 0);
      case RENAMEAT2 ->
          names.rename(walk.entry(at, 1), walk.entry(call.number(2), 3), call.number(4));
      case CHMOD -> metadata.setMode(walk.target(CWD, 0, 0), call.number(1));
      case FCHMOD -> metadata.setMode(call.opened(at), call.number(1));
      case FCHMODAT -> metadata.setMode(walk.target(at, 1, 0), call.number(2));
      case FCHMODAT2 -> metadata.setMode(walk.target(at, 1, call.number(3)), call.number(2));
      case UTIMENSAT -> metadata.setTimes();
      // It succeeds and does nothing, so that nothing leaves the session.
      case SETSID -> 0;
      default -> -Errno.EPERM;
    };
  }

  /** Unlike the other calls, linkat follows a link only when told to. */
  private static int linkFlags(int given) {
    return (given & Flags.AT_SYMLINK_FOLLOW) == 0 ? given | Flags.AT_SYMLINK_NOFOLLOW : given;
  }
}
