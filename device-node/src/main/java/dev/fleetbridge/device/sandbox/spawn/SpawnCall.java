package dev.fleetbridge.device.sandbox.spawn;

import dev.fleetbridge.device.linux.Syscall;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;

/** A posix_spawn that is ready to be made. Each way of making it returns 0 or an errno. */
public final class SpawnCall {
  private static final int FIRST_AFTER_STDIO = 3;
  private static final long LAST_DESCRIPTOR = 0xffffffffL;
  private static final int IN_A_TABLE_OF_ITS_OWN = 2;

  private final long[] arguments;
  private final int[] forChild;
  private final Optional<Path> terminal;

  SpawnCall(long[] arguments, int[] forChild, Optional<Path> terminal) {
    this.arguments = arguments;
    this.forChild =
        IntStream.of(forChild).filter(number -> number >= FIRST_AFTER_STDIO).sorted().toArray();
    this.terminal = terminal;
  }

  public Optional<Path> terminal() {
    return terminal;
  }

  public int make() {
    return Libc.POSIX_SPAWN.call(arguments);
  }

  /**
   * Makes it so that the child never has a descriptor but those meant for it, not even before its
   * file actions. The calling thread loses the node's descriptors for good, those of the jars too.
   */
  public int makeApart() {
    long failure = keepOnlyTheChilds();
    int errno = failure == 0 ? make() : (int) -failure;
    close(FIRST_AFTER_STDIO, LAST_DESCRIPTOR);
    return errno;
  }

  private long keepOnlyTheChilds() {
    long last = LAST_DESCRIPTOR;
    // From the top, since the kernel then copies only the start of the table.
    for (int i = forChild.length - 1; i >= 0; i--) {
      long failure = close(forChild[i] + 1L, last);
      if (failure != 0) {
        return failure;
      }
      last = forChild[i] - 1L;
    }
    return close(FIRST_AFTER_STDIO, last);
  }

  private static long close(long first, long last) {
    return first > last ? 0 : Syscall.CLOSE_RANGE.call(first, last, IN_A_TABLE_OF_ITS_OWN);
  }
}
