package dev.fleetbridge.device.sandbox.broker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * Follows the paths of one call as the kernel would for the caller. Left to the kernel, an absolute
 * link would start at the node's top folder, and /proc/self would be the node.
 */
final class PathWalk {
  static final int MAX_LINKS = 40;

  private static final long WITHOUT_LINKS_OR_LEAVING = 0x04 | 0x08;
  private static final Path PROCESSES = Path.of("/proc");

  final Caller caller;

  private final Handle top;
  private final Guard guard;
  private int links;

  PathWalk(Caller caller, Handle top, Guard guard) {
    this.caller = caller;
    this.top = top;
    this.guard = guard;
  }

  /** Where a path starts, given the descriptor that came with it. */
  Handle startOf(int descriptor, String path) throws CallFailure {
    return path.startsWith("/") ? top : caller.opened(descriptor);
  }

  /** What a path in an argument leads to, under the usual flags. */
  Handle target(int descriptor, int argument, int flags) throws CallFailure {
    String path = caller.text(argument);
    return path.isEmpty() && (flags & Flags.AT_EMPTY_PATH) != 0
        ? caller.opened(descriptor)
        : target(startOf(descriptor, path), path, (flags & Flags.AT_SYMLINK_NOFOLLOW) == 0);
  }

  Handle target(Handle start, String path, boolean followLast) throws CallFailure {
    if (path.isEmpty()) {
      throw new CallFailure(Errno.ENOENT);
    }
    Handle from = path.startsWith("/") ? top : start;
    long flags = Flags.O_PATH | Flags.O_CLOEXEC | (followLast ? 0 : Flags.O_NOFOLLOW);
    MemorySegment how = caller.arena.allocateFrom(JAVA_LONG, flags, 0, WITHOUT_LINKS_OR_LEAVING);
    long result =
        Syscall.OPENAT2.call(
            from.number, caller.pointerTo("./" + path), how.address(), how.byteSize());
    return result == -Errno.ELOOP || result == -Errno.EXDEV || result == -Errno.EAGAIN
        ? stepByStep(from, path, followLast)
        : caller.hold(new Handle(result));
  }

  /** The last name of a path in an argument. */
  Entry entry(int descriptor, int argument) throws CallFailure {
    String path = caller.text(argument);
    return entry(startOf(descriptor, path), path);
  }

  Entry entry(Handle start, String path) throws CallFailure {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    if (end == 0) {
      return new Entry(caller, target(start, path, true), ".", "");
    }
    int name = path.lastIndexOf('/', end - 1) + 1;
    Handle folder = name == 0 ? start : target(start, path.substring(0, name), true);
    return new Entry(caller, folder, path.substring(name, end), path.substring(end));
  }

  private Handle stepByStep(Handle start, String path, boolean followLast) throws CallFailure {
    String[] names = (path.endsWith("/") ? path + "." : path).split("/", -1);
    Handle at = start;
    for (int i = 0; i < names.length; i++) {
      if (!names[i].isEmpty() && !(names[i].equals("..") && isTop(at))) {
        var entry = new Entry(caller, at, names[i], "");
        at = entry.existing();
        if (at.isLink() && (followLast || i < names.length - 1)) {
          at = follow(entry, at);
        }
      }
    }
    return at;
  }

  private boolean isTop(Handle folder) throws CallFailure {
    return folder.identity().equals(top.identity());
  }

  private Handle follow(Entry entry, Handle link) throws CallFailure {
    if (++links > MAX_LINKS) {
      throw new CallFailure(Errno.ELOOP);
    }
    if (!link.isOfProcesses()) {
      return target(entry.folder(), link.linkText(), true);
    }
    guard.allowOpening(link, false);
    Path path = link.path();
    if (Guard.processOf(path) != 0) {
      // Such a link leads to the open file itself, which may have no name.
      return caller.hold(Handle.open(entry.folder().number, entry.name(), Flags.O_PATH, 0));
    }
    String text =
        switch (PROCESSES.relativize(path).toString()) {
          case "self" -> caller.status("NStgid");
          case "thread-self" -> caller.status("NStgid") + "/task/" + caller.status("NSpid");
          default -> link.linkText();
        };
    return target(entry.folder(), text, true);
  }
}
