package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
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

  CallBroker(Listener listener, Prelude prelude, Guard guard, GitDrafts drafts) {
    this.listener = listener;
    this.prelude = prelude;
    this.guard = guard;
    this.drafts = drafts;
    openings = new Openings(listener, guard, drafts);
    names = new NameChanges(guard, drafts);
  }

  /** Once the listener is closed, every filtered call fails, so nothing goes unjudged. */
  @Override
  public void run() {
    try (listener;
        prelude;
        guard;
        openings) {
      // With a root node's powers, it would open what the command may not.
      if (!Supervision.dropCapabilities() || Syscall.UNSHARE.call(OWN_CREATION_MASK) != 0) {
        LOG.error("The broker of a command's file calls could not restrict itself.");
        return;
      }
      for (var notice = listener.next(); notice != null; notice = listener.next()) {
        serve(notice);
      }
    } finally {
      drafts.finish();
    }
  }

  private void serve(Listener.Notice notice) {
    try (var caller = new Caller(listener, notice)) {
      Handle top = prelude.topFor(caller, listener, guard);
      if (top != null) {
        drafts.settle();
        perform(caller, new PathWalk(caller, top, guard));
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

  private void perform(Caller call, PathWalk walk) throws CallFailure {
    switch (call.notice.call()) {
      case OPEN -> openings.open(walk, CWD, 0, call.number(1), call.number(2));
      case OPENAT -> openings.open(walk, call.number(0), 1, call.number(2), call.number(3));
      case CREAT ->
          openings.open(
              walk, CWD, 0, Flags.O_CREAT | Flags.O_WRONLY | Flags.O_TRUNC, call.number(1));
      case PRCTL -> control(call);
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
