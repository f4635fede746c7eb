package dev.fleetbridge.device.sandbox.spawn;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The C library's functions for processes. Each takes up to six words and returns an int. */
enum Libc {
  POSIX_SPAWN,
  POSIX_SPAWNATTR_INIT,
  POSIX_SPAWNATTR_SETFLAGS,
  POSIX_SPAWNATTR_SETSIGDEFAULT,
  POSIX_SPAWN_FILE_ACTIONS_INIT,
  POSIX_SPAWN_FILE_ACTIONS_DESTROY,
  POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
  POSIX_SPAWN_FILE_ACTIONS_ADDOPEN,
  POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP,
  PIPE2,
  WAITID;

  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private final long address =
      Linker.nativeLinker()
          .defaultLookup()
          .find(name().toLowerCase(Locale.ROOT))
          .map(MemorySegment::address)
          .orElse(0L);

  static boolean isComplete() {
    return Stream.of(values()).allMatch(function -> function.address != 0);
  }

  int call(long... given) {
    long[] word = Arrays.copyOf(given, 6);
    try {
      return (int)
          CALL.invokeExact(
              MemorySegment.ofAddress(address),
              word[0],
              word[1],
              word[2],
              word[3],
              word[4],
              word[5]);
    } catch (Throwable impossible) {
      throw new IllegalStateException(name(), impossible);
    }
  }
}
