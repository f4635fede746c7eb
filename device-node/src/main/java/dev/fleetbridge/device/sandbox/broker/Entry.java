package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A name in a folder, which need not exist.
 *
 * @param slash what the path had after the name, which the kernel takes to demand a folder
 */
record Entry(Caller caller, Handle folder, String name, String slash) {
  Path path() throws CallFailure {
    return folder.path().resolve(Handle.decoded(name));
  }

  Entry named(String other) {
    return new Entry(caller, folder, other, slash);
  }

  long pointer() {
    return caller.pointerTo(name + slash);
  }

  /** What has the name now. A link is not followed. */
  @Nullable Handle occupant() throws CallFailure {
    try {
      return caller.hold(Handle.open(folder.number, name, Flags.O_PATH | Flags.O_NOFOLLOW, 0));
    } catch (CallFailure failure) {
      if (failure.errno == Errno.ENOENT) {
        return null;
      }
      throw failure;
    }
  }

  Handle existing() throws CallFailure {
    Handle occupant = occupant();
    if (occupant == null) {
      throw new CallFailure(Errno.ENOENT);
    }
    return occupant;
  }

  Handle create(long flags, long mode) throws CallFailure {
    return Handle.open(folder.number, name, flags | Flags.O_CREAT | Flags.O_EXCL, mode);
  }

  long renameTo(Entry target, int flags) {
    return Syscall.RENAMEAT2.call(
        folder.number, pointer(), target.folder.number, target.pointer(), flags);
  }

  long remove(int flags) {
    return Syscall.UNLINKAT.call(folder.number, pointer(), flags);
  }
}
