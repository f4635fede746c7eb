package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens and creates files for a command. */
final class Openings implements AutoCloseable {
  private static final int WRITING = Flags.O_WRONLY | Flags.O_RDWR | Flags.O_TRUNC;
  private static final int MUST_BE_NEW = Flags.O_CREAT | Flags.O_EXCL;

  private final Listener listener;
  private final Guard guard;
  private final GitDrafts drafts;
  private final PipeOpenings pipes;
  private final Map<String, Handle> offers = new HashMap<>();

  Openings(Listener listener, Guard guard, GitDrafts drafts) {
    this.listener = listener;
    this.guard = guard;
    this.drafts = drafts;
    pipes = new PipeOpenings(listener);
  }

  /** The next opening of this path gets the node's descriptor, which is then closed. */
  void offer(String path, Handle file) {
    offers.put(path, file);
  }

  /** Answers the call, unless it fails. */
  void open(PathWalk walk, int descriptor, int argument, int flags, int mode) throws CallFailure {
    String path = walk.caller.text(argument);
    Handle offered = offers.remove(path);
    if (offered != null) {
      listener.answer(walk.caller.notice, offered, flags & Flags.O_CLOEXEC);
      return;
    }
    Handle start = walk.startOf(descriptor, path);
    if ((flags & Flags.O_CREAT) != 0 && path.endsWith("/")) {
      throw new CallFailure(Errno.EISDIR);
    }
    boolean exclusive = (flags & MUST_BE_NEW) == MUST_BE_NEW;
    for (int round = 0; round < PathWalk.MAX_LINKS; round++) {
      Handle found = exclusive ? null : find(walk, start, path, flags);
      if (found != null) {
        openExisting(walk.caller, found, flags, mode);
        return;
      }
      Entry entry = walk.entry(start, path);
      Handle occupant = entry.occupant();
      Handle made = occupant == null ? create(entry, flags, mode) : null;
      if (made != null) {
        listener.answer(walk.caller.notice, made, flags);
        return;
      }
      if (exclusive) {
        throw new CallFailure(Errno.EEXIST);
      }
      if (occupant != null && occupant.isLink() && (flags & Flags.O_NOFOLLOW) == 0) {
        start = entry.folder();
        path = occupant.linkText();
      }
    }
    throw new CallFailure(Errno.ELOOP);
  }

  long truncate(PathWalk walk) throws CallFailure {
    Handle file = walk.target(Flags.AT_FDCWD, 0, 0);
    guard.allowOpening(file, true);
    return Syscall.TRUNCATE.call(walk.caller.pointerTo(file.alias()), walk.caller.word(1));
  }

  @Override
  public void close() {
    pipes.releaseAbandoned();
    offers.values().forEach(Handle::close);
    offers.clear();
  }

  /** Null if it is to be created. */
  private static @Nullable Handle find(PathWalk walk, Handle start, String path, int flags)
      throws CallFailure {
    try {
      return walk.target(start, path, (flags & Flags.O_NOFOLLOW) == 0);
    } catch (CallFailure failure) {
      if (failure.errno == Errno.ENOENT && (flags & Flags.O_CREAT) != 0) {
        return null;
      }
      throw failure;
    }
  }

  private void openExisting(Caller caller, Handle file, int flags, int mode) throws CallFailure {
    if ((flags & Flags.O_TRUNC) != 0 && drafts.covers(file.path()) && file.isRegular()) {
      guard.allowChanging(file);
      listener.answer(caller.notice, drafts.begin(file), flags);
      return;
    }
    guard.allowOpening(file, (flags & WRITING) != 0);
    if ((flags & Flags.O_TMPFILE) != 0) {
      caller.lendCreationMask();
    }
    if (file.isPipe() && (flags & Flags.O_NONBLOCK) == 0) {
      pipes.open(caller.notice, file, flags);
    } else {
      Handle meant = ControllingTerminal.isNamedBy(file) ? ControllingTerminal.of(caller) : file;
      listener.answer(caller.notice, meant.reopen(flags, mode), flags);
    }
  }

  /** Null if something else took the name first. */
  private @Nullable Handle create(Entry wanted, int flags, int mode) throws CallFailure {
    wanted.caller().lendCreationMask();
    synchronized (Guard.NAMES) {
      try {
        if (drafts.covers(wanted.path())) {
          guard.allowAdding(wanted);
          Handle empty = wanted.caller().hold(wanted.create(0, mode));
          guard.adopt(wanted, empty);
          return drafts.begin(empty);
        }
        Entry entry = guard.placeFor(wanted);
        Handle made = entry.create(flags, mode);
        try {
          guard.adopt(entry, made);
        } catch (CallFailure failure) {
          made.close();
          throw failure;
        }
        return made;
      } catch (CallFailure failure) {
        if (failure.errno == Errno.EEXIST) {
          return null;
        }
        throw failure;
      }
    }
  }
}
