package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.policy.files.PathRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Adds, moves and removes names for a command. Each returns 0, or the negated errno. */
record NameChanges(Guard guard, GitDrafts drafts) {
  private static final int MAX_COMPARED_ENTRIES = 100_000;
  private static final int FILE_TYPE = 0170000;
  private static final Set<Integer> DEVICE_TYPES = Set.of(0020000, 0060000);

  private interface Act {
    long at(Entry entry);
  }

  /** An empty folder runs nothing, so its name may be a protected one. */
  long makeFolder(Entry entry, int mode) throws CallFailure {
    requireFree(entry);
    entry.caller().lendCreationMask();
    synchronized (Guard.NAMES) {
      guard.allowAdding(entry);
      CallFailure.check(Syscall.MKDIRAT.call(entry.folder().number, entry.pointer(), mode));
      if (guard.isGuarded(entry.path(), true)) {
        Handle made = entry.existing();
        if (made.isFolder()) {
          guard.adopt(entry, made);
        }
      }
      return 0;
    }
  }

  long makeNode(Entry wanted, int mode) throws CallFailure {
    if (DEVICE_TYPES.contains(mode & FILE_TYPE)) {
      return -Errno.EPERM;
    }
    wanted.caller().lendCreationMask();
    return add(
        wanted, entry -> Syscall.MKNODAT.call(entry.folder().number, entry.pointer(), mode, 0));
  }

  long makeLink(String text, Entry wanted) throws CallFailure {
    long pointer = wanted.caller().pointerTo(text);
    return add(
        wanted, entry -> Syscall.SYMLINKAT.call(pointer, entry.folder().number, entry.pointer()));
  }

  /** Under a second name, a file could be read and written without regard to its first. */
  long link(Handle file, Entry wanted) throws CallFailure {
    guard.allowOpening(file, true);
    guard.allowChanging(file);
    if (guard.rules.protects(wanted.path(), false)) {
      return -Errno.EROFS;
    }
    long source = wanted.caller().pointerTo(file.alias());
    CallFailure.check(
        add(
            wanted,
            entry ->
                Syscall.LINKAT.call(
                    Flags.AT_FDCWD,
                    source,
                    entry.folder().number,
                    entry.pointer(),
                    Flags.AT_SYMLINK_FOLLOW)));
    guard.adopt(wanted, file);
    return 0;
  }

  long remove(Entry entry, int flags) throws CallFailure {
    synchronized (Guard.NAMES) {
      guard.allowRemoving(entry, entry.existing());
      return entry.remove(flags);
    }
  }

  long rename(Entry from, Entry to, int flags) throws CallFailure {
    if ((flags & ~(Flags.RENAME_NOREPLACE | Flags.RENAME_EXCHANGE)) != 0) {
      return -Errno.EINVAL;
    }
    synchronized (Guard.NAMES) {
      Handle moved = from.existing();
      Handle replaced = to.occupant();
      if (replaced != null && (flags & Flags.RENAME_NOREPLACE) != 0) {
        return -Errno.EEXIST;
      }
      allowMoving(from, moved, to);
      if (replaced != null) {
        guard.allowRemoving(to, replaced);
      }
      if ((flags & Flags.RENAME_EXCHANGE) != 0) {
        allowMoving(to, to.existing(), from);
        boolean guarded = guard.isGuarded(from.path(), false) || guard.isGuarded(to.path(), false);
        return guarded ? -Errno.EINVAL : from.renameTo(to, flags);
      }
      // The owner may make a file of that name at this very moment.
      boolean mustBeFree = replaced == null && guard.isGuarded(to.path(), false);
      int exactly = mustBeFree ? Flags.RENAME_NOREPLACE : flags;
      if (drafts.covers(to.path()) && moved.isRegular()) {
        return drafts.moveInPlace(from, moved, to, exactly);
      }
      Entry place = moved.isFolder() ? to : guard.placeFor(to);
      CallFailure.check(from.renameTo(place, exactly));
      guard.adopt(place, moved);
      return 0;
    }
  }

  private long add(Entry wanted, Act act) throws CallFailure {
    requireFree(wanted);
    synchronized (Guard.NAMES) {
      Entry entry = guard.placeFor(wanted);
      CallFailure.check(act.at(entry));
      if (guard.isGuarded(entry.path(), false)) {
        // The owner's file may have taken its place since, so one with content is never adopted.
        Handle made = entry.existing();
        if (made.isLink() || made.isPipe()) {
          guard.adopt(entry, made);
        }
      }
      return 0;
    }
  }

  /** This comes before any refusal, or `mkdir -p` would fail on its way to a writable folder. */
  private static void requireFree(Entry entry) throws CallFailure {
    if (entry.occupant() != null) {
      throw new CallFailure(Errno.EEXIST);
    }
  }

  /** EXDEV makes `mv` copy instead, and then each file is judged. */
  private void allowMoving(Entry from, Handle moved, Entry to) throws CallFailure {
    guard.allowRemoving(from, moved);
    guard.allowAdding(to);
    Path source = from.path();
    Path target = to.path();
    Rules rules = guard.rules;
    if (rules.protects(source, moved.isFolder())) {
      throw new CallFailure(Errno.EROFS);
    }
    // The owner's secret may take the place of the command's own at this very moment.
    if (rules.hides(source) && !rules.hides(target)) {
      throw new CallFailure(Errno.EXDEV);
    }
    if (moved.isFolder()
        && (guard.isGuarded(source, true)
            || guard.isGuarded(target, true)
            || rules.isInRoot(source) != rules.isInRoot(target)
            || ((rules.dependOn(source) || rules.dependOn(target))
                && changesGuards(moved, source, target)))) {
      throw new CallFailure(Errno.EXDEV);
    }
  }

  /**
   * A folder like .git or .config never moves. One with a usual name, like keys, is looked into.
   */
  private boolean changesGuards(Handle folder, Path source, Path target) {
    if (Stream.of(source, target)
        .anyMatch(path -> guard.rules.dependOn(path) && PathRules.isOfTools(path))) {
      return true;
    }
    Path inside = Path.of(folder.alias(), ".");
    try (Stream<Path> tree = Files.walk(inside)) {
      List<Path> below = tree.skip(1).limit(MAX_COMPARED_ENTRIES).toList();
      return below.size() == MAX_COMPARED_ENTRIES
          || below.stream()
              .map(path -> path.subpath(inside.getNameCount(), path.getNameCount()))
              .anyMatch(
                  rest ->
                      guard.isGuarded(source.resolve(rest), false)
                          || guard.isGuarded(target.resolve(rest), false));
    } catch (IOException | UncheckedIOException closedOrChanging) {
      return true;
    }
  }
}
