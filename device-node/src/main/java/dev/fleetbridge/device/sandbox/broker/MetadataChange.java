package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;

/** Sets a mode or times for a command. Each returns 0, or the negated errno. */
record MetadataChange(Guard guard, PathWalk walk) {
  private static final int TIMES_BYTES = 32;
  private static final int ALL_BUT_SETUID = 03777;

  long setMode(Handle file, int mode) throws CallFailure {
    return Syscall.FCHMODAT.call(Flags.AT_FDCWD, allowed(file), mode & ALL_BUT_SETUID);
  }

  long setTimes() throws CallFailure {
    Caller caller = walk.caller;
    Handle file =
        caller.word(1) == 0
            ? caller.opened(caller.number(0))
            : walk.target(caller.number(0), 1, caller.number(3));
    long times = caller.word(2) == 0 ? 0 : caller.memory(caller.word(2), TIMES_BYTES).address();
    return Syscall.UTIMENSAT.call(Flags.AT_FDCWD, allowed(file), times, 0);
  }

  private long allowed(Handle file) throws CallFailure {
    guard.allowChanging(file);
    return walk.caller.pointerTo(file.alias());
  }
}
