package dev.fleetbridge.device.sandbox;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Sets a mode or times for a command, since Landlock would let it do so anywhere. The file is
 * opened first, and the check and the change both go by that handle, so no swap can fall between
 * them.
 */
record MetadataChange(int pid, Predicate<Path> isWritable) {
  private static final int AT_FDCWD = -100;
  private static final int AT_SYMLINK_NOFOLLOW = 0x100;
  private static final int MAX_PATH_BYTES = 4096;
  private static final int TIMES_BYTES = 32;
  private static final int ALL_BUT_SETUID = 03777;

  /** Returns 0, or the negated errno. */
  long make(FilteredCall call, long[] word) {
    try {
      return switch (call) {
        case CHMOD -> setMode(AT_FDCWD, word[0], word[1], 0);
        case FCHMOD -> setMode(word[0], 0, word[1], 0);
        case FCHMODAT -> setMode(word[0], word[1], word[2], 0);
        case FCHMODAT2 -> setMode(word[0], word[1], word[2], word[3]);
        case UTIMENSAT -> setTimes(word[0], word[1], word[2], word[3]);
        default -> -Errno.EPERM;
      };
    } catch (IOException | IllegalArgumentException unusableArgument) {
      return -Errno.ENOENT;
    }
  }

  private long setMode(long folder, long name, long mode, long flags) throws IOException {
    return onTarget(
        folder,
        name,
        flags,
        (path, _) -> Syscall.FCHMODAT.call(AT_FDCWD, path, mode & ALL_BUT_SETUID));
  }

  private long setTimes(long folder, long name, long times, long flags) throws IOException {
    byte[] given = times == 0 ? new byte[0] : Arrays.copyOf(read(times, TIMES_BYTES), TIMES_BYTES);
    return onTarget(
        folder,
        name,
        flags,
        (path, arena) ->
            Syscall.UTIMENSAT.call(
                AT_FDCWD,
                path,
                times == 0 ? 0 : arena.allocateFrom(JAVA_BYTE, given).address(),
                0));
  }

  private long onTarget(long folder, long name, long flags, BiFunction<Long, Arena, Long> change)
      throws IOException {
    String given = name == 0 ? "" : new String(read(name, MAX_PATH_BYTES), UTF_8).split("\0", 2)[0];
    String base = "/proc/" + pid + ((int) folder == AT_FDCWD ? "/cwd" : "/fd/" + (int) folder);
    String path =
        given.isEmpty()
            ? base
            : given.startsWith("/")
                ? given.replaceFirst("^/proc/self/", "/proc/" + pid + "/")
                : base + "/" + given;
    try (Descriptor target =
            Descriptor.reachedBy(path, given.isEmpty() || (flags & AT_SYMLINK_NOFOLLOW) == 0);
        Arena arena = Arena.ofConfined()) {
      String handle = "/proc/self/fd/" + target.number();
      return isWritable.test(Files.readSymbolicLink(Path.of(handle)))
          ? change.apply(arena.allocateFrom(handle).address(), arena)
          : -Errno.EPERM;
    }
  }

  private byte[] read(long address, int most) throws IOException {
    try (FileChannel memory = FileChannel.open(Path.of("/proc/" + pid + "/mem"))) {
      ByteBuffer bytes = ByteBuffer.allocate(most);
      memory.read(bytes, address);
      return Arrays.copyOf(bytes.array(), bytes.position());
    }
  }
}
