package dev.fleetbridge.device.sandbox.broker;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.policy.files.PathRules;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Lets a command write the protected files of a repository that it makes, if they run nothing. It
 * never holds such a file open: it writes a draft, and the broker copies what it has checked.
 */
final class GitDrafts {
  private static final int MAX_BYTES = 64 * 1024;
  private static final int MAX_OPEN = 16;
  private static final int CLOSE_ON_EXEC = 1;

  private final Guard guard;
  private final Deque<Draft> drafts = new ArrayDeque<>();

  private record Draft(Path path, Handle written, Handle real) {
    void close() {
      written.close();
      real.close();
    }
  }

  GitDrafts(Guard guard) {
    this.guard = guard;
  }

  boolean covers(Path path) {
    return HarmlessGitFiles.mayBe(path)
        && guard.rules.protects(path, false)
        && !guard.rules.protects(requireNonNull(path.getParent()), true);
  }

  /** A file in memory for the command to write to, in place of this one of its own. */
  Handle begin(Handle file) throws CallFailure {
    if (drafts.size() == MAX_OPEN) {
      drafts.removeFirst().close();
    }
    Path path = file.path();
    Handle real = file.reopen(Flags.O_WRONLY | Flags.O_TRUNC, 0);
    try (Arena arena = Arena.ofConfined()) {
      var written =
          new Handle(Syscall.MEMFD_CREATE.call(Handle.text(arena, "draft"), CLOSE_ON_EXEC));
      drafts.add(new Draft(path, written, real));
      return written.reopen(Flags.O_RDWR, 0);
    } catch (CallFailure failure) {
      real.close();
      throw failure;
    }
  }

  /**
   * Copies the drafts that have been written. It comes before every call, so none finds them late.
   */
  void settle() {
    drafts.removeIf(this::settled);
  }

  void finish() {
    settle();
    drafts.forEach(Draft::close);
    drafts.clear();
  }

  /** As a rename, except that what arrives is a copy, to which the command has no descriptor. */
  long moveInPlace(Entry from, Handle moved, Entry to, int flags) throws CallFailure {
    Caller caller = from.caller();
    // Waiting for a lease on it would hold up every command's changes of names.
    String content = caller.hold(moved.reopen(Flags.O_NONBLOCK, 0)).read(MAX_BYTES);
    if (!isHarmless(to.path(), content)) {
      guard.tell(to.path(), "it was left as it was");
      return -Errno.EROFS;
    }
    Entry draft =
        to.named(PathRules.TEMPORARY + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    Handle copy = caller.hold(draft.create(Flags.O_WRONLY, 0));
    try {
      copy.overwrite(content);
      Syscall.FCHMOD.call(copy.number, moved.permissions());
      CallFailure.check(draft.renameTo(to, flags));
    } catch (CallFailure failure) {
      draft.remove(0);
      throw failure;
    }
    guard.adopt(to, copy);
    return from.remove(0);
  }

  private boolean settled(Draft draft) {
    try {
      String content = draft.written().read(MAX_BYTES);
      if (content.isEmpty()) {
        return false;
      }
      if (isHarmless(draft.real().path(), content)) {
        draft.real().overwrite(content);
      } else {
        guard.tell(draft.path(), "it was left empty");
      }
    } catch (CallFailure failure) {
      guard.tell(draft.path(), "it was left empty");
    }
    draft.close();
    return true;
  }

  private boolean isHarmless(Path path, String content) {
    return content.length() < MAX_BYTES
        && HarmlessGitFiles.include(path, Handle.decoded(content), guard.rules::isInRoot);
  }
}
