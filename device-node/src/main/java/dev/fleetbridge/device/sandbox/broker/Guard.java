package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges what one command does to a file or a name. A refusal is the error that a mount gives. */
final class Guard implements AutoCloseable {
  /**
   * Held from the judging of a new or changed name to the act, by every command's broker. Otherwise
   * one command could rename the folder in which another's new file has just been found harmless.
   */
  static final Object NAMES = new Object();

  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);
  private static final int KEPT_NAME_CHARS = 40;
  private static final String LOCK = ".lock";

  final Rules rules;

  private final OwnFiles own = new OwnFiles();

  /** Where it shares /proc with the host, the one session whose entries are its own. */
  private long session;

  private Notes notes;
  private boolean traces;

  Guard(Rules rules, Notes notes) {
    this.rules = rules;
    this.notes = notes;
  }

  /** The process that a path in /proc belongs to, or 0. */
  static long processOf(Path path) {
    String name = path.getNameCount() > 1 ? path.getName(1).toString() : "-";
    return Character.isDigit(name.charAt(0)) ? Long.parseLong(name) : 0;
  }

  /** Records that the sandbox may no longer be as a new one is. */
  void noteTrace() {
    traces = true;
  }

  /** Forgets all about one command for the next, unless it left a trace. */
  boolean startAfresh(Notes next) {
    own.close();
    notes = next;
    return !traces;
  }

  void keepToSession(long id) {
    session = id;
  }

  void allowOpening(Handle file, boolean toWrite) throws CallFailure {
    Path path = file.path();
    if (!path.isAbsolute()) {
      return; // A pipe, which only one of its own descriptors can have led to.
    }
    boolean ofProcesses = file.isOfProcesses();
    if (!rules.reaches(path, toWrite ? Rules.Use.WRITE : Rules.Use.READ)
        || (ofProcesses && isOthersProcess(path))) {
      throw new CallFailure(Errno.EACCES);
    }
    traces |=
        (ofProcesses && processOf(path) == 1)
            || (toWrite && !rules.isInRoot(path) && (file.isRegular() || file.isFolder()));
    if (rules.hides(path) && !own.include(file) && !isMask(file, path)) {
      throw new CallFailure(Errno.EACCES);
    }
    if (toWrite
        && (rules.protects(path, file.isFolder()) || (isLock(path) && !own.include(file)))) {
      throw new CallFailure(Errno.EROFS);
    }
  }

  /** For all that leaves the content alone, as a change of mode does. */
  void allowChanging(Handle file) throws CallFailure {
    Path path = file.path();
    if (!rules.reaches(path, Rules.Use.ALTER)) {
      throw new CallFailure(Errno.EPERM);
    }
    traces |= !rules.isInRoot(path);
    if (isGuarded(path, file.isFolder()) && !own.include(file)) {
      throw new CallFailure(rules.hides(path) ? Errno.EACCES : Errno.EROFS);
    }
  }

  /** Judges the taking of a name from what has it. */
  void allowRemoving(Entry entry, Handle occupant) throws CallFailure {
    if (entry.name().equals(".") || entry.name().equals("..")) {
      throw new CallFailure(Errno.EINVAL);
    }
    // The kernel guards only the mount points of the node's own namespace.
    if (occupant.isMountPoint() || rules.pins(entry.path())) {
      throw new CallFailure(Errno.EBUSY);
    }
    allowChanging(entry.folder());
    allowChanging(occupant);
  }

  /** Judges a new name, but for whether it is protected itself. */
  void allowAdding(Entry entry) throws CallFailure {
    allowChanging(entry.folder());
    Path path = entry.path();
    if (rules.isInRoot(path) && PathRules.isReserved(Handle.decoded(entry.name()))) {
      throw new CallFailure(Errno.EACCES);
    }
  }

  /** The entry at which a new file may appear: this one, or one that nothing will run. */
  Entry placeFor(Entry entry) throws CallFailure {
    allowAdding(entry);
    Path path = entry.path();
    if (!rules.protects(path, false) || HarmlessGitFiles.isSampleHook(path)) {
      return entry;
    }
    String stem = entry.name().length() <= KEPT_NAME_CHARS ? entry.name() : "file";
    String harmless = "unapproved-%s-%08x".formatted(stem, ThreadLocalRandom.current().nextInt());
    tell(path, "it was saved as " + Handle.decoded(harmless));
    return entry.named(harmless);
  }

  void tell(Path protectedPath, String outcome) {
    String sentence =
        protectedPath
            + " is protected, so "
            + outcome
            + ". To write such a file, call with change_protected=true.";
    LOG.warn("{}", sentence.replaceAll("\\p{Cntrl}", "?"));
    notes.add(sentence);
  }

  /** Records that the command itself brought this file to this entry. */
  void adopt(Entry entry, Handle file) throws CallFailure {
    if (isGuarded(entry.path(), file.isFolder())) {
      own.add(file);
    }
  }

  boolean isGuarded(Path path, boolean isFolder) {
    return rules.hides(path) || rules.protects(path, isFolder) || isLock(path);
  }

  @Override
  public void close() {
    own.close();
  }

  /** Git writes a file under this name and then renames it. */
  private boolean isLock(Path path) {
    String text = path.toString();
    return text.endsWith(LOCK)
        && rules.protects(Path.of(text.substring(0, text.length() - LOCK.length())), true);
  }

  /** The empty folder that is mounted over a hidden one. */
  private boolean isMask(Handle file, Path path) throws CallFailure {
    return file.isFolder() && file.isMountPoint() && rules.pins(path);
  }

  /** The kernel would let the broker into the node's own entries. */
  private boolean isOthersProcess(Path path) {
    return !path.startsWith("/proc")
        || (session != 0
            && processOf(path) != 0
            && Syscall.GETSID.call(processOf(path)) != session);
  }
}
